import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { Agent, health, observedState, verifyTask } from "../../src/client/index.ts";
import { randomSecret } from "../../src/protocol/crypto.ts";
import { GENEROUS, HeldResponses, peerOf, verdictOf } from "../support/calls.ts";
import { verifiedChain } from "../support/evidence.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";

const held = new HeldResponses();
const node = await TestNode.start();
const service = await startService(({ path, body }, response) =>
  body.includes("hold") ? held.open.push(response) : response.end(path === "/" ? body : "REPLY-MARK"),
);

afterAll(() => Promise.all([node.stop(), service.stop()]));

test("a kill mid-call gives UNVERIFIED, interrupted, frees the slot, and calls nothing twice", async () => {
  const provider = await node.identity("provider", serving("work", service.url));
  const peer = peerOf(provider.url);
  const acknowledged = await peer.call("work", {});
  const lost = peer.call("work", { hold: true }, "the-call").catch((error) => error);
  await expect.poll(() => held.open.length, PATIENTLY).toBe(1);
  await node.restart();
  expect(await lost).toMatchObject({ code: "unavailable" });

  const retried = await peer.call("work", { hold: true }, "the-call");
  expect(verifyTask(retried).claims).toMatchObject({
    state: "failed",
    effect_status: "UNVERIFIED",
    reason: "interrupted",
  });
  expect(await peer.getTask(acknowledged.id)).toEqual(acknowledged);
  expect(verdictOf(await peer.call("work", {}))).toBe("OK");
  expect(held.open.splice(0)).toHaveLength(1);
  await verifiedChain(provider);
});

test("no content, service URL, secret or address is in the evidence or, in clear, in the state files", async () => {
  const [provider, requester] = [await node.identity("provider"), await node.identity("requester")];
  const more = { limits: { max_args_bytes: 200_000 }, capability: { token_file: "file" } };
  const config = serving("work", `${service.url}/URL-MARK`, more);
  await provider.run("config.apply", { config, tokens: { file: "TOKEN-MARK-0123456789" } });
  await provider.run("peers.set", { aid: requester.aid, list: "allow" });
  const { token } = await provider.run("token.new", {});
  for (const text of ["ARGS-MARK", "ARGS-MARK".repeat(10_000)]) {
    const task = await requester.run("task.delegate", {
      to: provider.aid,
      capability: "work",
      args: { text },
    });
    expect(observedState(task)).toBe("REPLY-MARK");
  }
  await requester.run("task.delegate", { to: provider.aid, text: "TEXT-MARK" });
  const anonymous = await new Agent(provider.url, () => ({ "cf-connecting-ip": "192.0.2.77" })).call(
    "work",
    {},
  );

  const evidence = JSON.stringify(await Promise.all([provider, requester].map(verifiedChain)));
  const state = readdirSync(node.stateDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"))
    .join("");
  expect(state.includes("anet.capability.effect")).toBe(true);
  const salt = (anonymous.metadata as { "anet.salts": { request: string } })["anet.salts"].request;
  const secrets = [
    "-MARK",
    "192.0.2.77",
    salt,
    token,
    provider.signingKey,
    String(node.variables.POSTERN_NODE_SECRET),
  ];
  expect(secrets.filter((secret) => state.includes(secret) || evidence.includes(secret))).toEqual([]);
  expect(evidence).not.toContain(anonymous.id);
});

describe("a commit that fails", () => {
  /** Runs `work` while one kind of write fails in the identity's database. */
  async function failing({ aid }: TestIdentity, write: string, work: () => Promise<unknown>) {
    await node.sql(aid, `CREATE TRIGGER fault BEFORE ${write} BEGIN SELECT RAISE(ABORT, 'disk fault'); END`);
    await work();
    await node.sql(aid, "DROP TRIGGER fault");
  }
  const internal = { code: "internal", message: expect.not.stringContaining("disk fault") };

  test.each(["INSERT ON tasks", "INSERT ON evidence"])(
    "at %s reaches no service and uses no quota",
    async (write) => {
      const provider = await node.identity(
        "provider",
        serving("work", service.url, { limits: { per_caller_per_day: 2 } }),
      );
      const peer = peerOf(provider.url);
      await peer.call("work", {});
      const before = service.received.length;
      await failing(provider, write, () =>
        expect(peer.call("work", {}, "again")).rejects.toMatchObject(internal),
      );
      expect(service.received).toHaveLength(before);
      expect(verdictOf(await peer.call("work", {}, "again"))).toBe("OK");
      expect(verdictOf(await peer.call("work", {}))).toBe("quota_caller_per_day");
      await verifiedChain(provider);
    },
  );

  test("leaves the config and the peer lists as they were", async () => {
    const provider = await node.identity("provider", serving("work", service.url));
    const peer = peerOf(provider.url);
    await failing(provider, "INSERT ON nonces", async () => {
      await expect(provider.run("config.apply", { config: { inbound: {} } })).rejects.toMatchObject(internal);
      await expect(provider.run("peers.set", { aid: peer.aid, list: "deny" })).rejects.toMatchObject(
        internal,
      );
    });
    expect(verdictOf(await peer.call("work", {}))).toBe("OK");
    expect((await verifiedChain(provider)).lines.join()).not.toContain("deny");
  });

  test("after the service answered ends as interrupted, and spares the commits beside it", async () => {
    const provider = await node.identity("provider", serving("work", service.url, { limits: GENEROUS }));
    const peer = peerOf(provider.url);
    const parts = [{ data: { skill: "work", args: { hold: true } } }];
    const start = (messageId: string) =>
      peer.send({ messageId, role: "ROLE_USER", parts }, { returnImmediately: true });
    const [doomed, spared] = [await start("doomed"), await start("spared")];
    await expect.poll(() => held.open.length, PATIENTLY).toBe(2);
    await failing(provider, `UPDATE ON tasks WHEN old.id = '${doomed.id}'`, async () => {
      held.release();
      await expect.poll(async () => verdictOf(await peer.getTask(spared.id)), PATIENTLY).toBe("OK");
      await expect.poll(() => node.logs.join(), PATIENTLY).toContain("call_not_settled");
    });
    await verifiedChain(provider);
    await node.evict(provider.aid);
    expect(verdictOf(await peer.getTask(doomed.id))).toBe("interrupted");
  });
});

test("a node says why it serves nothing without its secrets, or under another secret", async () => {
  const provider = await node.identity("provider");
  const secrets = { ...node.variables };
  for (const name of Object.keys(secrets)) delete node.variables[name];
  await node.restart();
  const lacking = {
    code: "unavailable",
    message: expect.stringMatching(/POSTERN_NODE_SECRET and POSTERN_ADMIN_KEY.*postern init/),
  };
  await expect(health(node.origin)).rejects.toMatchObject(lacking);
  await expect(provider.run("identity.show", {})).rejects.toMatchObject(lacking);

  Object.assign(node.variables, secrets, { POSTERN_NODE_SECRET: randomSecret() });
  await node.restart();
  await expect(provider.run("identity.show", {})).rejects.toThrow("POSTERN_NODE_SECRET is not the secret");
});
