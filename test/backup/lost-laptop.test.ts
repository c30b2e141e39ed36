// A node that Wrangler deployed, its operator's machine, and the loss of both.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { parse } from "smol-toml";
import { afterAll, expect, test } from "vitest";
import { health } from "../../src/client/index.ts";
import { OBJECT_KINDS } from "../../src/protocol/backup.ts";
import { Shell } from "../cli/shell.ts";
import { expectBalance, expectBalancedBooks } from "../payments/support.ts";
import { ROOT, type TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { useEveryFeature } from "./every-feature.ts";
import { on, PASSPHRASE, rowsOnDisk } from "./support.ts";

const [laptop, replacement, safe, service] = [new Shell(), new Shell(), new Shell(), await startService()];
const [BACKUP, KEYS] = [join(safe.dir, "backup"), join(safe.dir, "keys")];
const read = (...path: string[]) => readFileSync(join(...path), "utf8").trim();
const nodes: TestNode[] = [];
Object.assign(laptop.env, PASSPHRASE);
Object.assign(replacement.env, PASSPHRASE, {
  ACCOUNT_DIR: replacement.dir,
  POSTERN_WRANGLER: join(ROOT, "test/cli/stand-in-wrangler.ts"),
});
afterAll(() =>
  Promise.all([service.stop(), replacement.close(), safe.close(), ...nodes.map((node) => node.stop())]),
);

const adminKeyIn = ({ home }: Shell, { variables }: TestNode) =>
  read(home, "admin-keys", `${variables.POSTERN_ADMIN_KEY}.key`);

async function deployFrom(shell: Shell, folder: string): Promise<TestNode> {
  const node = await TestNode.start(JSON.parse(read(folder, "secrets.json")));
  nodes.push(node);
  await shell.out(`postern login ${node.origin}`);
  return Object.assign(node, { adminKey: adminKeyIn(shell, node) });
}

const asAdmin = (line: string, env = {}) =>
  replacement.run(line, { POSTERN_OPERATOR_KEY: adminKeyIn(replacement, restored), ...env });

let [original, restored] = [] as unknown as [TestNode, TestNode];
let identities: TestIdentity[];
let used: Awaited<ReturnType<typeof useEveryFeature>>;
let before: Awaited<ReturnType<typeof used.readBack>>;
let stored: Map<string, unknown[]>;
const readBack = () =>
  used.readBack(
    restored,
    identities.map((identity) => on(restored, identity)),
  );

test("a node that uses every feature is backed up, and doctor asks for its keys until they are exported", async () => {
  await laptop.out("postern init site");
  original = await deployFrom(laptop, join(laptop.dir, "site"));
  const create = async (name: string) => {
    const { aid } = await laptop.json(`postern id new ${name}`);
    return on(original, { aid, ownerKey: read(laptop.home, "ids", name, "owner.key") }) as TestIdentity;
  };
  const [seller, buyer] = [await create("seller"), await create("buyer")];
  identities = [seller, buyer];
  used = await useEveryFeature(original, seller, buyer, service.url);
  before = await used.readBack(original, identities);

  expect(await laptop.out("postern doctor")).toContain("never been exported");
  await laptop.out(`postern keys export ${KEYS} && postern backup ${BACKUP}`);
  expect(await laptop.out("postern doctor")).not.toContain("exported");
  expect((await laptop.run(`postern backup ${BACKUP}`)).stderr).toContain("never replaced");
  for (const file of [BACKUP, KEYS]) {
    expect(statSync(file).mode & 0o077).toBe(0);
    expect(readFileSync(file, "latin1")).not.toContain(seller.aid);
  }

  await original.kill();
  stored = rowsOnDisk(original);
  await Promise.all([original.stop(), laptop.close()]);
}, 120_000);

test("a wrong passphrase imports nothing, and the right one brings the node's secrets", async () => {
  const refused = await replacement.run(`postern keys import ${KEYS}`, { POSTERN_PASSPHRASE: "another one" });
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("another passphrase") });
  expect(existsSync(replacement.home)).toBe(false);
  await replacement.out(`postern keys import ${KEYS}`);
  restored = await deployFrom(replacement, join(replacement.home, "deploy"));
});

test("a wrong passphrase, and a cut or altered backup, are refused before anything is written", async () => {
  const whole = readFileSync(BACKUP);
  const flipped = Buffer.from(whole);
  flipped.writeUInt8(whole.readUInt8(whole.length - 30) ^ 1, whole.length - 30);
  const spoiled = [
    [whole, "another passphrase", { POSTERN_PASSPHRASE: "another one" }],
    [whole.subarray(0, -20), "cut short", {}],
    [flipped, "altered", {}],
  ] as const;
  for (const [bytes, said, env] of spoiled) {
    const refused = await asAdmin(`postern restore ${replacement.write("spoiled", bytes)}`, env);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining(said) });
  }
  expect(await restored.admin.run("node.status", {})).toMatchObject({ identities: 0 });
  expect(await restored.admin.run("credits.audit", {})).toMatchObject({ granted: 0 });
});

test("the backup and the keys alone give back the same AIDs, tasks, files, balances and chains", async () => {
  const { stdout, stderr } = await asAdmin(`postern restore ${BACKUP}`);
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toMatchObject({ declared: identities.map(({ aid }) => aid), undeclared: [] });
  expect(await readBack()).toEqual(before);
  expect(
    (await replacement.json("postern --id seller audit --type anet.identity.restored")).records,
  ).toHaveLength(1);
  await eventually(async () => (await restored.admin.run("directory.find", {})).agents).toHaveLength(1);
  expect(service.received).toHaveLength(2);
  expect((await asAdmin(`postern restore ${BACKUP}`)).stderr).toContain("never overwrites");
});

test("no class of object, no object and no table was left out", async () => {
  await restored.kill();
  const found = rowsOnDisk(restored);
  await restored.resume();
  const { bindings } = parse(read(ROOT, "wrangler.toml")).durable_objects as { bindings: { name: string }[] };
  const kinds = bindings.map(({ name }) => name.toLowerCase());
  expect(kinds.toSorted()).toEqual(OBJECT_KINDS.toSorted());
  const classes = new Set(
    [...stored.keys()].map((place) => /postern-(\w+)Object/.exec(place)?.[1]?.toLowerCase()),
  );
  expect(classes, "useEveryFeature must found one of each").toEqual(new Set(kinds));

  // A restore itself changes the rows of some tables, and adds to the chain.
  for (const [place, rows] of stored) {
    if (/ (jobs|nonces)$/.test(place)) expect(found.has(place), place).toBe(true);
    else if (/ (settings|tasks|pushes)$/.test(place))
      expect(found.get(place)?.length, place).toBeGreaterThanOrEqual(rows.length);
    // Members and workers tell of their new address.
    else if (/ (admissions|seats)$/.test(place))
      expect(JSON.stringify(found.get(place)).replaceAll(restored.origin, original.origin), place).toBe(
        JSON.stringify(rows),
      );
    else expect(found.get(place)?.slice(0, rows.length), place).toEqual(rows);
  }
});

test("a new node secret and a new admin key leave everything readable, throughout and afterwards", async () => {
  const { ledger } = await health(restored.origin);
  const old = { ...restored.variables };
  replacement.write("account.json", { loggedIn: true, secrets: old, deploys: [] });
  const seen: string[][] = [];
  /** Does what Cloudflare does with a change of secrets, for as long as the command runs. */
  async function following(line: string) {
    const command = asAdmin(line);
    for (let ended = false; !ended; ) {
      ended = Boolean(await Promise.race([command, sleep(20)]));
      const { secrets } = JSON.parse(read(replacement.dir, "account.json"));
      if (isDeepStrictEqual(secrets, restored.variables)) continue;
      Object.assign(restored, { variables: secrets });
      await restored.restart();
      seen.push(Object.keys(secrets));
      if (secrets.POSTERN_PREVIOUS_NODE_SECRET)
        await on(restored, identities[0] as TestIdentity).run("config.show", {});
    }
    expect(await command).toMatchObject({ status: 0 });
  }
  await following("postern keys rotate --node-secret");
  expect(seen.flat()).toContain("POSTERN_PREVIOUS_NODE_SECRET");
  await following("postern keys rotate --admin");
  expect(Object.values(restored.variables).filter((value) => Object.values(old).includes(value))).toEqual([]);
  expect(restored.variables).toEqual(JSON.parse(read(replacement.home, "deploy/secrets.json")));
  await expect(restored.admin.run("node.status", {})).rejects.toMatchObject({ code: "unauthorized" });

  Object.assign(restored, { adminKey: adminKeyIn(replacement, restored) });
  expect(await health(restored.origin)).toMatchObject({ ledger });
  expect(await readBack()).toEqual(before);
  expect(await replacement.out("postern doctor")).toContain("has changed since the keys were exported");
}, 120_000);

test("the job that was waiting for review is paid from the hold that was restored", async () => {
  const [seller, buyer] = identities.map((identity) => on(restored, identity));
  await buyer?.run("jobs.review", { id: used.job.id, approve: true });
  await expectBalance(restored, String(seller?.aid), 10);
  await buyer?.run("jobs.cancel", { id: used.job.id });
  await expectBalancedBooks(restored);
});
