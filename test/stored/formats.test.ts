import { globSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import {
  Agent,
  bearer,
  identityClient,
  newIdentity,
  stateOf,
  VendorAgent,
  verifyLog,
  verifyTask,
} from "../../src/client/index.ts";
import { author } from "../../src/protocol/anp/chain.ts";
import { API_BASE } from "../../src/protocol/anp/formats.ts";
import { signAnpRequest } from "../../src/protocol/anp/signing.ts";
import { OBJECT_KINDS } from "../../src/protocol/backup.ts";
import { leafHash } from "../../src/protocol/merkle.ts";
import { DAY_MS } from "../../src/protocol/time.ts";
import { saying } from "../anp/support.ts";
import { verifiedChain } from "../support/evidence.ts";
import { ENCLOSED, FILE_TEXT, reachable, SERVICE_TOKEN } from "../support/furnished.ts";
import { TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { clientsOf, currentMigrations, FIXTURES, type Fixture, loadState } from "./fixture.ts";

const fixtures = globSync(join(FIXTURES, "*.jsonl"))
  .sort()
  .map((path) => {
    const [facts, ...reads] = readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const dump = readFileSync(path.replace(/jsonl$/, "sql"), "utf8");
    return { ...(facts as Fixture), reads: reads as Fixture["reads"], name: basename(path, ".jsonl"), dump };
  });

const service = await startService();
afterAll(() => service.stop());

describe.each(Object.entries(currentMigrations()))("the %s store", (store, migrations) => {
  const stored = fixtures.map((fixture) => fixture.migrations[store] ?? []);

  test("has a stored node for each of its migrations", () => {
    for (const migration of migrations)
      expect(
        stored.map((had) => had.at(-1)),
        "Run: npm run store-node",
      ).toContain(migration);
  });

  test("still has the migrations that its stored nodes had", () => {
    const advice =
      "A released migration never changes. For an unreleased one: npm run store-node -- --replace";
    for (const had of stored) expect(migrations.slice(0, had.length), advice).toEqual(had);
  });
});

test("the latest stored node holds every kind of object, and the directory", () => {
  const databases = fixtures
    .at(-1)
    ?.dump.match(/^-- database .*/gm)
    ?.join()
    .toLowerCase();
  for (const kind of [...OBJECT_KINDS, "d1database"]) expect(databases).toContain(`${kind}object/`);
});

describe.each(fixtures)("a node stored in format $name", (fixture) => {
  const { ids, secrets } = fixture;
  const to = fixture.seller.aid;

  /** Both the node and its clients live at that time, whatever today's date. */
  async function openAfter(ms: number) {
    const now = Date.now;
    const shift = fixture.stored_at + ms - now();
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + shift);
    const variables = { ...fixture.variables, TEST_OUTSIDE: service.url, TEST_CLOCK_SHIFT_MS: String(shift) };
    const node = await TestNode.start(variables, {
      ...ENCLOSED,
      fill: (dir) => loadState(dir, fixture.dump),
    });
    onTestFinished(async () => {
      clock.mockRestore();
      await node.stop();
      expect(node.logs.filter((line) => line.includes('"event"'))).toEqual([]);
    });
    return { node, ...clientsOf(node.origin, fixture) };
  }

  async function expectToGoOn({ admin, seller, buyer }: Awaited<ReturnType<typeof openAfter>>) {
    const { id } = await buyer.run("task.delegate", { to, capability: "paid" });
    await eventually(() => buyer.run("task.get", { id }).then(stateOf)).toBe("completed");
    expect(verifyTask(await buyer.run("task.get", { id })).claims.payment?.charged).toBe(true);
    expect(service.received.at(-1)?.headers.authorization).toBe(`Bearer ${SERVICE_TOKEN}`);
    expect(await admin.run("credits.audit", {})).toMatchObject({ problems: [] });

    const heads = fixture.reads.filter(({ operation }) => operation === "audit.head");
    expect(heads).toHaveLength(2);
    for (const { as, answer } of heads) {
      const { manifest } = answer as { manifest: { length: number; head_id: string } };
      const { lines } = await verifiedChain(as === "seller" ? seller : buyer);
      expect(lines.length).toBeGreaterThan(manifest.length);
      expect(leafHash(String(lines[manifest.length - 1]))).toBe(manifest.head_id);
    }
  }

  test("reads back whole, and goes on with what was open", async () => {
    const opened = await openAfter(0);
    const { node, seller, buyer, read } = opened;
    for (const one of fixture.reads) expect(await read(one), one.operation).toMatchObject(Object(one.answer));
    expect(await (await fetch(reachable(node, ids.file))).text()).toBe(FILE_TEXT);
    expect(verifyTask(await buyer.run("task.get", { id: ids.paid })).covered).toContain("result");

    const agent = identityClient(node.origin, fixture.buyer.aid, bearer(secrets.agent));
    await seller.run("task.message", { id: ids.open, text: "In short: yes.", state: "completed" });
    await eventually(() => agent.run("task.get", { id: ids.open }).then(stateOf)).toBe("completed");
    const guest = new Agent(`${node.origin}/agents/${to}/`, bearer(secrets.guest));
    expect(stateOf(await guest.call("free", {}))).toBe("completed");
    await opened.admin.run("identity.join", {
      ...newIdentity({ name: "new" }).founding,
      invite: secrets.invite,
    });
    await buyer.run("jobs.review", { id: ids.job, approve: true });
    await eventually(() => seller.run("payments.balance", {})).toMatchObject({ balance: 3 + 7 });

    const { id, signer } = new VendorAgent(node.origin, fixture.vendor.key, fixture.vendor.id);
    const move = saying("Still here.");
    const request = {
      method: "POST",
      url: `${node.origin}${API_BASE}/sessions/${ids.session}/events`,
      body: JSON.stringify({ ...move, signature: author(signer, move).signature }),
    };
    await fetch(request.url, { ...request, headers: signAnpRequest(id, signer, request) });
    const log = await buyer.run("anp.log", { session: ids.session });
    expect([verifyLog(log).verified, log.events.at(-1)?.payload]).toEqual([true, move.payload]);

    await expectToGoOn(opened);
  });

  test("serves on when it is opened a year later, with all its deadlines past", async () => {
    await expectToGoOn(await openAfter(365 * DAY_MS));
  });
});
