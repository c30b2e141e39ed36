// The provider's side, as a peer with a bare key, a guest and an anonymous caller meet it.
import type { ServerResponse } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { signedAs } from "../../src/client/credentials.ts";
import {
  Agent,
  barePeer,
  bearer,
  fetchCard,
  newPrivateKey,
  nodeClient,
  quoteOf,
  stateOf,
  type Task,
  verifyTask,
} from "../../src/client/index.ts";
import { guestAccount, signAuthorization, type Terms } from "../../src/protocol/authorization.ts";
import { createSigner, randomId } from "../../src/protocol/crypto.ts";
import { rotate } from "../../src/protocol/key-history.ts";
import { MINUTE_MS } from "../../src/protocol/time.ts";
import { answerToQuote, X402_EXTENSIONS } from "../../src/protocol/x402.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService, type TestService } from "../support/service.ts";
import { buy, expectBalance, expectBalancedBooks, grant, recordsOf, selling } from "./support.ts";

let node: TestNode;
let service: TestService;
let provider: TestIdentity;
/** The calls that the service has been told not to answer yet, by task id. */
const stalled = new Map<unknown, ServerResponse>();

beforeAll(async () => {
  [node, service] = await Promise.all([
    TestNode.start(),
    startService(({ body, headers }, response) => {
      const { status = 200, stall } = JSON.parse(body);
      if (stall) stalled.set(headers["x-anet-call"], response);
      else response.writeHead(status).end(body);
    }),
  ]);
  provider = await node.identity("provider", selling(service.url, [3, 5]));
});

afterAll(async () => {
  await expectBalancedBooks(node);
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

async function customer(seller = provider) {
  const peer = barePeer(newPrivateKey());
  await grant(node, peer.aid, 10);
  const agent = new Agent(seller.url, peer.credentials);
  const answer = (quoted: Task, change: Partial<Terms> = {}, nonce?: string) =>
    answerToQuote(
      quoted.id,
      signAuthorization(peer.payer, { ...(quoteOf(quoted) as Terms), ...change }, nonce),
    );
  /** A paid call that the service has, and has not answered. */
  async function stall() {
    const task = await agent.send(answer(await agent.call("costs.3", { stall: true })), {
      returnImmediately: true,
    });
    await expect.poll(() => stalled.has(task.id), PATIENTLY).toBe(true);
    return task;
  }
  return { ...peer, agent, answer, stall };
}

const runsOf = ({ id }: Task) => service.received.filter(({ headers }) => headers["x-anet-call"] === id);
const errorOf = (task: Task) => task.status.message?.metadata?.["x402.payment.error"];

test("a quote and its settlement are where a2a-x402 puts them, and the card declares the extension", async () => {
  const { agent, aid, payer } = await customer();
  const { card, identity } = await fetchCard(provider.url);
  const declared = card.capabilities?.extensions?.filter(({ uri }) => uri.includes("x402")) ?? [];
  expect(declared.map(({ uri, required }) => [uri, required])).toEqual(
    X402_EXTENSIONS.map((uri) => [uri, undefined]),
  );
  expect(identity?.skills[0]).toEqual({ id: "costs.3", price: 3 });
  const network = declared[0]?.params?.network;

  const quoted = await agent.call("costs.3", {});
  expect(quoted.status.message?.metadata).toMatchObject({
    "x402.payment.status": "payment-required",
    "x402.payment.required": {
      x402Version: 1,
      accepts: [
        { scheme: "exact", network, payTo: provider.aid, maxAmountRequired: "3", maxTimeoutSeconds: 86_400 },
      ],
    },
  });
  expect(runsOf(quoted)).toEqual([]);
  await expect(agent.pay(quoted, payer, 2)).rejects.toThrow("more than 2");

  const paid = await agent.pay(quoted, payer, 3);
  expect(paid.status.message?.metadata).toEqual({
    "x402.payment.status": "payment-completed",
    "x402.payment.receipts": [
      { success: true, network, payer: aid, transaction: verifyTask(paid).claims.payment?.id },
    ],
  });
  const denied = { ...paid.metadata, "x402.payment.status": "payment-failed", "x402.payment.receipts": [] };
  expect(() => verifyTask({ ...paid, metadata: denied })).toThrow("payment is not the one in its receipt");

  // As after a lost answer.
  expect(await agent.pay(quoted, payer, 3)).toEqual(paid);
  expect(runsOf(paid)).toHaveLength(1);
  await expectBalance(node, aid, 7);
});

test.each<[string, string, Partial<Terms>]>([
  ["for another task", "INVALID_SIGNATURE", { purpose: `task:ix_${"0".repeat(32)}` }],
  ["for another payee", "INVALID_SIGNATURE", { payee: `aid_${"0".repeat(64)}` }],
  ["for any payee", "INVALID_SIGNATURE", { payee: null }],
  ["for another ledger", "NETWORK_MISMATCH", { ledger: `postern:${"0".repeat(32)}` }],
  ["that has expired", "EXPIRED_PAYMENT", { expires_at: Date.now() - 2 * MINUTE_MS - 1000 }],
  ["for a negative amount", "INVALID_AMOUNT", { amount: -3 }],
  ["for a fraction", "INVALID_AMOUNT", { amount: 2.5 }],
  ["for a huge amount", "INVALID_AMOUNT", { amount: 2 ** 64 }],
  ["for less than the price", "INVALID_AMOUNT", { amount: 2 }],
  ["for more than the price", "INVALID_AMOUNT", { amount: 4 }],
])("an authorization %s is %s, and nothing moves", async (_what, error, change) => {
  const { agent, aid, answer } = await customer();
  const quoted = await agent.call("costs.3", {});
  const refused = await agent.send(answer(quoted, change));
  expect([stateOf(refused), errorOf(refused), runsOf(quoted)]).toEqual(["input-required", error, []]);
  expect((await node.admin.run("credits.statement", { account: aid })).entries).toHaveLength(1);
  expect(stateOf(await agent.send(answer(quoted)))).toBe("completed");
});

test("an authorization that expired within the two minutes of skew is taken", async () => {
  const { agent, answer } = await customer();
  const quoted = await agent.call("costs.3", {});
  expect(stateOf(await agent.send(answer(quoted, { expires_at: Date.now() - MINUTE_MS })))).toBe("completed");
});

test("a used authorization is DUPLICATE_NONCE on its own task and on another, and so is its nonce", async () => {
  const { agent, aid, answer } = await customer();
  const [first, second] = [await agent.call("costs.3", {}), await agent.call("costs.3", {})];
  const nonce = randomId();
  const used = answer(first, {}, nonce);
  await agent.send(used);
  await expect(agent.send({ ...used, messageId: randomId() })).rejects.toThrow("DUPLICATE_NONCE");
  expect(errorOf(await agent.send({ ...used, taskId: second.id }))).toBe("DUPLICATE_NONCE");
  expect(errorOf(await agent.send(answer(second, {}, nonce)))).toBe("DUPLICATE_NONCE");
  await expectBalance(node, aid, 7);
});

test("an altered authorization, or another payer's, is INVALID_SIGNATURE, and five failures end the task", async () => {
  const [{ agent, aid, payer }, other] = [await customer(), await customer()];
  const quoted = await agent.call("costs.3", {});
  expect(errorOf(await agent.send(other.answer(quoted)))).toBe("INVALID_SIGNATURE");
  const signed = signAuthorization(payer, quoteOf(quoted) as Terms);
  const outcomes = [];
  for (let failures = 2; failures <= 5; failures++) {
    const altered = { ...signed, authorization: { ...signed.authorization, nonce: randomId() } };
    const task = await agent.send(answerToQuote(quoted.id, altered));
    outcomes.push(`${stateOf(task)} ${errorOf(task)}`);
  }
  expect(outcomes).toEqual([
    ...Array(3).fill("input-required INVALID_SIGNATURE"),
    "rejected INVALID_SIGNATURE",
  ]);
  await Promise.all([expectBalance(node, aid, 10), expectBalance(node, other.aid, 10)]);
});

test("once the ledger has seen a rotation, the retired key pays no provider on the node", async () => {
  const { agent, payer, aid, credentials } = await customer();
  const signer = createSigner(newPrivateKey());
  const history = rotate(payer.history, {
    owner: payer.signer,
    newSigning: signer,
    chain: { size: 0, root: "0".repeat(64) },
  });
  await nodeClient(node.origin, signedAs({ role: "peer", history, signer })).run("ledger.account", {});

  const quoted = await agent.call("costs.3", {});
  const refused = await agent.pay(quoted, payer, 3);
  expect(errorOf(refused)).toBe("INVALID_SIGNATURE");
  await expect(nodeClient(node.origin, credentials).run("ledger.account", {})).rejects.toThrow(
    "not accepted",
  );
  expect(stateOf(await agent.pay(refused, { history, signer }, 3))).toBe("completed");
  await expectBalance(node, aid, 7);
});

test.each([400, 503, 500])(
  "a call that the service answers with %i is released, and its receipt says so",
  async (status) => {
    const { agent, aid, payer } = await customer();
    const task = await agent.pay(await agent.call("costs.3", { status }), payer, 3);
    const { payment } = verifyTask(task).claims;
    expect([payment?.charged, task.artifacts]).toEqual([false, undefined]);
    await expectBalance(node, aid, 10);
    expect(await recordsOf(node, provider, "anet.payment.released")).toContainEqual(
      expect.objectContaining({ id: payment?.id }),
    );
  },
);

test("a dispatched paid call outlasts a cancel from either side and a deny, which cancels only quotes", async () => {
  const { agent, aid, stall } = await customer();
  const [{ id }, unpaid] = [await stall(), await agent.call("costs.3", {})];
  expect(await node.admin.run("credits.balance", { account: aid })).toMatchObject({ balance: 7, held: 3 });
  const notCancelable = { code: "task_not_cancelable" };
  await expect(agent.rpc("CancelTask", { id })).rejects.toMatchObject(notCancelable);
  await expect(provider.run("task.cancel", { id })).rejects.toMatchObject(notCancelable);
  await provider.run("peers.set", { aid, list: "deny" });
  expect(stateOf(await agent.getTask(unpaid.id))).toBe("canceled");

  stalled.get(id)?.end("{}");
  await expectBalance(node, aid, 7);
  expect(stateOf(await agent.getTask(id))).toBe("completed");
});

test("a quote uses quota but no slot, and its payment a slot but no quota", async () => {
  const seller = await node.identity("seller", selling(service.url, [3], { per_caller_per_min: 2 }));
  const { agent, aid, payer, stall } = await customer(seller);
  const running = await stall();
  const quoted = await agent.call("costs.3", {});
  expect((await agent.call("costs.3", {})).metadata?.["anet.reason"]).toBe("quota_caller_per_min");
  expect((await agent.pay(quoted, payer, 3)).metadata?.["anet.reason"]).toBe("caller_busy");

  stalled.get(running.id)?.end("{}");
  await expectBalance(node, aid, 7);
  expect(stateOf(await agent.pay(quoted, payer, 3))).toBe("completed");
});

test("a guest is debited without a quote, within its cap and its credits", async () => {
  const { token, peer } = await provider.run("guests.add", { name: "shop", cap: 3 });
  const [agent, account] = [new Agent(provider.url, bearer(token)), guestAccount(provider.aid, peer)];
  await grant(node, account, 7);
  expect(stateOf(await agent.call("costs.3", {}))).toBe("completed");
  expect((await agent.call("costs.5", {})).metadata?.["anet.reason"]).toBe("over_guest_cap");

  await provider.run("guests.cap", { name: "shop", cap: 5 });
  const tooDear = await agent.call("costs.5", {});
  expect([stateOf(tooDear), errorOf(tooDear), runsOf(tooDear)]).toEqual([
    "rejected",
    "INSUFFICIENT_FUNDS",
    [],
  ]);
  await expectBalance(node, account, 4);
});

test("anyone with credits can pay an anonymous caller's quote, and no book names the task's id", async () => {
  const { payer, aid } = await customer();
  const agent = new Agent(provider.url);
  const task = await agent.pay(await agent.call("costs.3", {}), payer, 3);
  await expectBalance(node, aid, 7);
  expect(JSON.stringify(await node.admin.run("credits.statement", { account: aid }))).not.toContain(task.id);
});

test("the operator's own call is free", async () => {
  const task = await buy(provider, provider, 5);
  expect([stateOf(task), verifyTask(task).claims.payment]).toEqual(["completed", undefined]);
});

test("a quote and an open hold survive kill -9, and the service's callback then settles the call", async () => {
  const { agent, aid, payer, stall } = await customer();
  const [slow, quoted] = [await stall(), await agent.call("costs.3", {})];
  stalled.get(slow.id)?.writeHead(202).end();
  const status = async () => (await agent.getTask(slow.id)).metadata?.["x402.payment.status"];
  await expect.poll(status, PATIENTLY).toBe("payment-verified");

  await node.restart();
  expect(stateOf(await agent.pay(quoted, payer, 3))).toBe("completed");
  const { headers } = runsOf(slow)[0] ?? {};
  await fetch(String(headers?.["x-anet-callback"]), {
    method: "POST",
    headers: {
      authorization: `Bearer ${headers?.["x-anet-callback-token"]}`,
      "content-type": "application/json",
    },
    body: JSON.stringify({ status: "OK", result: {} }),
  });
  await expectBalance(node, aid, 4);
});
