import { afterAll, beforeAll, expect, test } from "vitest";
import { signedAs } from "../../src/client/credentials.ts";
import {
  Agent,
  asOperator,
  ChainVerifier,
  fetchCard,
  identityClient,
  newPrivateKey,
  nodeClient,
  rotateKeys,
  verifyKeyHistory,
  verifyReceipt,
  verifyTask,
} from "../../src/client/index.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { MAX_KEY_EVENTS, rotate } from "../../src/protocol/key-history.ts";
import { receiptSigner } from "../../src/protocol/receipt.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { allow, expectNoJobs, PATIENT, pass, type Relay, startRelay, textsOf } from "./support.ts";

let here: TestNode;
let there: TestNode;
let service: TestService;
let relay: Relay;

beforeAll(async () => {
  [here, there, service] = await Promise.all([TestNode.start(), TestNode.start(), startService()]);
  relay = await startRelay(there);
});

afterAll(async () => {
  await Promise.all([here.stop(), there.stop(), service.stop(), relay.stop()]);
  expect([...here.logs, ...there.logs]).toEqual([]);
});

const ROOMY = { per_caller_per_min: 1e6, global_per_min: 1e6, per_caller_inflight: 16 };
const newProvider = (node = there) =>
  node.identity("provider", serving("echo", service.url, { limits: ROOMY }));
const keysOf = async (who: TestIdentity) => verifyKeyHistory((await who.run("identity.keys", {})).history);
const oldKeyOf = ({ keys, signingKey }: TestIdentity) => ({
  history: verifyKeyHistory(keys),
  signer: createSigner(signingKey),
});
const untilPinned = (by: TestIdentity, of: TestIdentity) =>
  expect.poll(() => by.run("peers.resolve", { agent: of.aid }), PATIENT).toHaveProperty("keys");

test("a busy identity rotates at the first try, and its card, every receipt and the whole chain hold", async () => {
  const provider = await newProvider();
  const cardBefore = await fetchCard(provider.url);
  const agent = new Agent(provider.url);
  const tasks = [await agent.call("echo", {})];
  let busy = true;
  const callers = Array.from({ length: 6 }, async () => {
    while (busy) tasks.push(await agent.call("echo", {}));
  });
  for (let round = 0; round < 3; round++) {
    await rotateKeys(provider, provider.ownerKey);
    tasks.push(await agent.call("echo", {}));
  }
  busy = false;
  await Promise.all(callers);

  const history = await keysOf(provider);
  expect(new Set(tasks.map((task) => verifyTask(task, history).history.events.length))).toEqual(
    new Set([1, 2, 3, 4]),
  );
  // Read again, each receipt is put together from its record, under the keys of its own time.
  await there.evict(provider.aid);
  for (const task of tasks) expect(await agent.rpc("GetTask", { id: task.id })).toEqual(task);
  const { identity } = await fetchCard(provider.url);
  expect(identity).toMatchObject({ aid: provider.aid, history: { encoded: history.encoded } });
  expect(identity?.updated_at).toBeGreaterThan(Number(cardBefore.identity?.updated_at));

  const { manifest } = await provider.run("audit.head", {});
  const { lines } = await provider.run("audit.lines", { from: 0, until: manifest.length });
  const verifier = new ChainVerifier(manifest, history);
  for (const line of lines.trimEnd().split("\n")) verifier.add(line);
  expect(verifier.finish().aid).toBe(provider.aid);
  expect(lines.match(/anet\.identity\.rotated/g)).toHaveLength(3);
});

test("a rotation that is left half-way, or names another head, changes nothing", async () => {
  const provider = await newProvider();
  const signing_key = newPrivateKey();
  const { keys, chain } = await provider.run("keys.prepare", {});
  const signers = { owner: createSigner(provider.ownerKey), newSigning: createSigner(signing_key) };
  const late = { keys: rotate(verifyKeyHistory(keys), { ...signers, chain }).encoded, signing_key };
  const task = await new Agent(provider.url).call("echo", {});
  await expect(provider.run("keys.rotate", late)).rejects.toThrow("moved on");
  expect([verifyTask(task).history.encoded, (await keysOf(provider)).encoded]).toEqual([keys, keys]);
});

test.each(["the same node", "another node"])(
  "a known peer on %s is told, and refuses the old key",
  async (where) => {
    const [provider, requester] = await Promise.all([
      newProvider(where === "the same node" ? here : there),
      here.identity("requester"),
    ]);
    await allow(provider, requester);
    await requester.run("task.delegate", { to: provider.url, capability: "echo" });
    const thief = new Agent(provider.url, signedAs({ role: "peer", ...oldKeyOf(requester) }));
    await thief.call("echo", {});

    expect((await rotateKeys(requester, requester.ownerKey)).peers).toBe(1);
    await untilPinned(provider, requester);
    await expect(thief.call("echo", {})).rejects.toMatchObject({ code: "unauthorized" });
    await expectNoJobs(here, requester.aid);
  },
);

test("a peer that has seen a rotation refuses a receipt that the old key signs later", async () => {
  const [provider, requester] = await Promise.all([newProvider(), here.identity("requester")]);
  await allow(provider, requester);
  const call = () => requester.run("task.delegate", { to: relay.to(provider), capability: "echo" });
  const early = verifyReceipt(String((await call()).metadata?.["anet.receipt"]));
  await rotateKeys(provider, provider.ownerKey);
  await untilPinned(requester, provider);

  const { history, signer } = oldKeyOf(provider);
  for (const backdating of [{}, { chain: early.claims.chain }]) {
    void relay.next("SendMessage", async ({ forward, response }) => {
      const answer = await forward();
      const receipt = JSON.parse(answer).result.task.metadata["anet.receipt"];
      const forged = receiptSigner(history, signer)({ ...verifyReceipt(receipt).claims, ...backdating });
      response.end(answer.replace(receipt, forged));
    });
    expect((await call()).metadata?.["anet.receipt_verified"]).toBe("unverified");
  }
  expect((await call()).metadata?.["anet.receipt_verified"]).toBe("verified");
});

test("a conversation goes on while both sides rotate, even if the news overtakes a message", async () => {
  const [provider, requester] = await Promise.all([newProvider(), here.identity("requester")]);
  await Promise.all([allow(provider, requester), allow(requester, provider)]);
  const overtaken = relay.next("SendMessage", async (passing) => {
    await rotateKeys(requester, requester.ownerKey);
    await untilPinned(provider, requester);
    await pass(passing);
  });
  const { id } = await requester.run("task.delegate", { to: relay.to(provider), text: "Start." });
  await overtaken;
  await rotateKeys(provider, provider.ownerKey);
  await provider.run("task.message", { id, text: "Done.", state: "completed" });
  const ended = await requester.run("task.wait", { id });
  expect([textsOf(ended), ended.metadata?.["anet.receipt_verified"]]).toEqual([
    ["Start.", "Done."],
    "verified",
  ]);
});

test("a request for a card is signed again if the news of a rotation overtakes it", async () => {
  const [provider, requester] = await Promise.all([newProvider(), here.identity("requester")]);
  await Promise.all([allow(provider, requester), allow(requester, provider)]);
  relay.meddle = async (passing) => {
    if (!passing.path.endsWith("a2a.card")) return pass(passing);
    relay.meddle = pass;
    await rotateKeys(requester, requester.ownerKey);
    await untilPinned(provider, requester);
    await pass(passing);
  };
  const wallet = await requester.run("wallet.info", { agent: relay.to(provider) });
  expect([wallet.aid, relay.meddle]).toEqual([provider.aid, pass]);
});

test("the ledgers that hold its credits are told, and refuse the old key", async () => {
  const holder = await here.identity("holder");
  const thief = signedAs({ role: "peer", ...oldKeyOf(holder) });
  for (const { admin } of [here, there])
    await admin.run("credits.grant", { account: holder.aid, amount: 5, ref: "gift" });
  await holder.run("payments.balance", { at: there.origin });
  await rotateKeys(holder, holder.ownerKey);
  await expectNoJobs(here, holder.aid);
  for (const { origin } of [here, there])
    await expect(nodeClient(origin, thief).run("ledger.account", {})).rejects.toMatchObject({
      code: "unauthorized",
    });
});

test("news of a rotation is sent again after an answer that does not show that it was heard", async () => {
  const [me, peer] = await Promise.all([here.identity("me"), there.identity("peer")]);
  await Promise.all([me.run("peers.set", { aid: relay.to(peer), list: "allow" }), allow(peer, me)]);
  relay.meddle = ({ response }) => {
    relay.meddle = pass;
    response.end("<p>Back soon.</p>");
  };
  await rotateKeys(me, me.ownerKey);
  await untilPinned(peer, me);
});

test("a stranger's news of its rotation writes nothing", async () => {
  const [host, stranger] = await Promise.all([there.identity("host"), here.identity("stranger")]);
  await allow(stranger, host);
  await rotateKeys(stranger, stranger.ownerKey);
  await expectNoJobs(here, stranger.aid);
  expect(await there.sql(host.aid, "SELECT id FROM peers UNION SELECT key FROM nonces")).toEqual([]);
});

test("the longest history still signs requests and receipts, and each old owner key is refused", async () => {
  const [provider, { aid, ownerKey: firstKey }] = await Promise.all([newProvider(), newProvider(here)]);
  const operator = (key: string) => identityClient(here.origin, aid, asOperator(aid, key));
  let ownerKey = firstKey;
  for (let events = 1; events < MAX_KEY_EVENTS; events++) {
    const [old, next] = [ownerKey, newPrivateKey()];
    await rotateKeys(operator(old), old, next);
    await expect(operator(old).run("config.show", {})).rejects.toMatchObject({ code: "unauthorized" });
    ownerKey = next;
  }
  const calls = [
    await operator(ownerKey).run("task.delegate", { to: provider.url, capability: "echo" }),
    await provider.run("task.delegate", { to: `${here.origin}/agents/${aid}/`, capability: "echo" }),
  ];
  expect(calls.map(({ metadata }) => metadata?.["anet.receipt_verified"])).toEqual(["verified", "verified"]);
  await expect(rotateKeys(operator(ownerKey), ownerKey)).rejects.toThrow("19 times at most");
});
