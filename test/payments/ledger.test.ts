// The four operations as any object of the node may use them, with no task behind them.
import { afterAll, beforeAll, expect, test } from "vitest";
import { barePeer, newPrivateKey, nodeClient } from "../../src/client/index.ts";
import type { OperationOf, Request } from "../../src/operations/index.ts";
import { holdIdOf, signAuthorization, type Terms } from "../../src/protocol/authorization.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import { type Result, unwrap } from "../../src/protocol/refusal.ts";
import { TestNode } from "../support/node.ts";
import { expectBalance, expectBalancedBooks, grant } from "./support.ts";

let node: TestNode;

beforeAll(async () => {
  node = await TestNode.start();
});

afterAll(async () => {
  await expectBalancedBooks(node);
  await node.stop();
});

async function asNode<Name extends OperationOf<"ledger">>(name: Name, input: Request<Name>) {
  const stub = (await node.runtime.getDurableObjectNamespace("LEDGER")).getByName("node") as unknown as {
    run(...request: unknown[]): Promise<Result<unknown>>;
  };
  return unwrap(await stub.run(name, { credential: { kind: "node" }, origin: "" }, input));
}

const someone = () => barePeer(newPrivateKey());

async function authorized(change: Partial<Terms> = {}) {
  const [{ aid: payer, payer: keys }, { aid: payee }] = [someone(), someone()];
  const { ledger } = await grant(node, payer, 10);
  const terms = {
    payee,
    amount: 6,
    ledger,
    purpose: `seat:${randomId()}`,
    expires_at: Date.now(),
    ...change,
  };
  const hold = signAuthorization(keys, terms);
  return { payer, payee, hold, key: { id: holdIdOf(hold.authorization), purpose: terms.purpose } };
}

const CONFLICT = { code: "conflict" };

test("a ref grants once, and cannot be used for another account or amount", async () => {
  const invoice = { account: someone().aid, amount: 5, ref: "invoice 1" };
  const results = await Promise.all([1, 2, 3].map(() => node.admin.run("credits.grant", invoice)));
  expect(results.filter(({ granted }) => granted)).toHaveLength(1);
  for (const change of [{ amount: 6 }, { account: someone().aid }])
    await expect(node.admin.run("credits.grant", { ...invoice, ...change })).rejects.toMatchObject(CONFLICT);
  for (const amount of [0, -1, 0.5, 2 ** 53])
    await expect(grant(node, invoice.account, amount)).rejects.toMatchObject({ code: "bad_request" });
  await expectBalance(node, invoice.account, 5);
});

test("only the admin grants, nobody places a hold over HTTP, and a stranger's question writes nothing", async () => {
  const { aid, credentials } = someone();
  const stranger = nodeClient(node.origin, credentials);
  const own = { account: aid, amount: 1, ref: "own" };
  await expect(stranger.run("credits.grant", own)).rejects.toMatchObject({ code: "forbidden" });
  await expect(node.admin.run("ledger.hold", (await authorized()).hold)).rejects.toMatchObject({
    code: "not_found",
  });

  const changes = () => node.sql("node", "SELECT total_changes()", "LedgerObject");
  const before = await changes();
  expect(await stranger.run("ledger.account", {})).toMatchObject({ account: aid, balance: 0 });
  expect(await changes()).toEqual(before);
});

test("a capture of part releases the rest, and a repeated hold or capture changes nothing", async () => {
  const { payer, payee, hold, key } = await authorized();
  for (const _ of [1, 2]) await asNode("ledger.hold", hold);
  await expect(asNode("ledger.capture", { ...key, amount: 7 })).rejects.toMatchObject(CONFLICT);
  await expect(asNode("ledger.capture", { ...key, payee: payer })).rejects.toMatchObject(CONFLICT);
  for (const _ of [1, 2]) await asNode("ledger.capture", { ...key, amount: 4 });
  await expect(asNode("ledger.release", key)).rejects.toMatchObject(CONFLICT);
  await Promise.all([expectBalance(node, payer, 6), expectBalance(node, payee, 4)]);

  const first = await node.admin.run("credits.statement", { account: payer, limit: 3 });
  const second = await node.admin.run("credits.statement", { account: payer, after: first.next });
  expect([...first.entries, ...second.entries].map(({ kind, amount }) => `${kind} ${amount}`)).toEqual([
    "grant 10",
    "hold 6",
    "capture 4",
    "release 2",
  ]);
});

test("a hold that names no payee is given one at capture", async () => {
  const { payee, hold, key } = await authorized({ payee: null });
  await asNode("ledger.hold", hold);
  await expect(asNode("ledger.capture", key)).rejects.toMatchObject(CONFLICT);
  await asNode("ledger.capture", { ...key, payee });
  await expectBalance(node, payee, 6);
});

test("a release that arrives first voids the hold", async () => {
  const { payer, hold, key } = await authorized();
  await asNode("ledger.release", key);
  expect(await asNode("ledger.hold", hold)).toMatchObject({ error: "DUPLICATE_NONCE" });
  await expect(asNode("ledger.capture", key)).rejects.toMatchObject(CONFLICT);
  await expectBalance(node, payer, 10);
});

test("a hold is ended only for its own purpose", async () => {
  const { payer, hold, key } = await authorized();
  await asNode("ledger.hold", hold);
  await asNode("ledger.release", { ...key, purpose: "other" });
  await expect(asNode("ledger.capture", { ...key, purpose: "other" })).rejects.toMatchObject(CONFLICT);
  expect((await node.admin.run("credits.balance", { account: payer })).held).toBe(6);
  await asNode("ledger.release", key);
});

test("the audit finds a credit that moved with no entry, though the total is right", async () => {
  const [from, to] = [someone().aid, someone().aid];
  await Promise.all([grant(node, from, 1), grant(node, to, 1)]);
  const move = (sign: number) =>
    node.sql(
      "node",
      `UPDATE accounts SET balance = balance + ${sign} * iif(id = '${to}', 1, -1) WHERE id IN ('${from}', '${to}')`,
      "LedgerObject",
    );
  await move(1);
  const { balanced, problems } = await node.admin.run("credits.audit", {});
  expect([balanced, problems.length, problems.join()]).toEqual([false, 2, expect.stringContaining(from)]);
  await move(-1);
});
