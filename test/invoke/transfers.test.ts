import { afterAll, expect, test } from "vitest";
import { replyIn } from "../../src/cli/listen/runtimes.ts";
import { identityClient } from "../../src/client/index.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { costOf } from "../../src/protocol/wallet.ts";
import { peerOf, rowsOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";

const [node, other] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(() => Promise.all([node.stop(), other.stop()]));

const wallet = { methods: ["usdc"], networks: ["base"], addresses: [{ id: "base", address: "0xSeller" }] };
const terms = { amount: "0.1", currency: "USD", method: "usdc", network: "base" };
const newSeller = (inbound: JsonObject = {}) => node.identity("seller", { wallet, inbound });

async function pay(buyer: TestIdentity, seller: TestIdentity, reference: string, amount = terms.amount) {
  const { id } = await buyer.run("transfer.create", { ...terms, amount, to: seller.url });
  return buyer.run("transfer.confirm", { id, reference });
}

test("another node reads the prices on the card, and estimates by them", async () => {
  const [seller, buyer] = await Promise.all([newSeller(), other.identity("buyer")]);
  const estimate = async (model?: string) =>
    (await buyer.run("wallet.estimate", { agent: seller.url, input_tokens: 3000, output_tokens: 800, model }))
      .credits;
  expect(await estimate()).toBe(0);
  await seller.run("wallet.set", { pricing: { input: 2500, output: 10_000 } });
  await seller.run("wallet.set", { pricing: { input: 0.5, output: 0 }, model: "small" });
  const info = await seller.run("wallet.set", { floor: 2 });
  expect(await buyer.run("wallet.info", { agent: seller.url })).toEqual(info);
  expect([await estimate(), await estimate("small"), await estimate("unknown")]).toEqual([16, 2, 16]);
  expect((await seller.run("wallet.set", { pricing: null, model: "small" })).models).toEqual([]);
});

test("a price that binary cannot hold costs no extra credit", () => {
  const tariff = { pricing: { input: 0.07, output: 0 }, models: [], floor: 0 };
  expect(costOf(tariff, { input_tokens: 1e8, output_tokens: 0 })).toBe(7);
});

test("a listener passes on its handler's usage, and a report that it cannot read spoils no reply", () => {
  const replyWith = (usage: unknown) => replyIn(JSON.stringify({ content: "Done.", usage }));
  expect(replyWith({ prompt_tokens: 7, output_tokens: 2 }).usage).toEqual({
    input_tokens: 7,
    output_tokens: 2,
  });
  expect(replyWith("plenty")).toEqual({ text: "Done.", state: "completed" });
});

test.each([
  ["one node", node],
  ["two nodes", other],
])("on %s, a transfer counts only once its seller acknowledges it", async (_name, at) => {
  const [seller, buyer] = await Promise.all([newSeller(), at.identity("buyer")]);
  const totals = () =>
    Promise.all([seller, buyer].map(async (who) => (await who.run("wallet.stats", {})).transfers));
  const [first, second] = [await pay(buyer, seller, "0x1"), await pay(buyer, seller, "0x2", "9.9")];
  expect(first).toMatchObject({
    status: "confirmed",
    pay_to: "0xSeller",
    buyer: buyer.aid,
    seller: seller.aid,
  });
  expect(await totals()).toMatchObject([{ received: { count: 0 }, pending: 2 }, { sent: { count: 0 } }]);
  await expect(buyer.run("transfer.ack", { id: first.id })).rejects.toMatchObject({ code: "not_found" });

  for (const { id } of [first, second, second]) await seller.run("transfer.ack", { id });
  const total = { count: 2, amounts: { USD: "10" } };
  expect(await totals()).toMatchObject([{ received: total }, { sent: total, pending: 0 }]);
  await expect(seller.run("transfer.ack", { id: first.id, reject: true })).rejects.toThrow("never changes");
});

test("a reference is used once, by any buyer in any spelling, unless the seller rejects that use", async () => {
  const [seller, another, buyer, rival] = await Promise.all([
    newSeller(),
    newSeller(),
    other.identity("buyer"),
    node.identity("rival"),
  ]);
  const taken = await pay(rival, seller, "0xABC");
  await expect(pay(rival, another, "0xabc")).rejects.toThrow("used before");
  const { id } = await buyer.run("transfer.create", { ...terms, to: seller.url });
  const before = await rowsOf(node, seller.aid);
  await expect(buyer.run("transfer.confirm", { id, reference: " abc " })).rejects.toThrow("used before");
  expect(await rival.run("transfer.confirm", { id: taken.id, reference: "0xABC" })).toEqual(taken);
  expect(await rowsOf(node, seller.aid)).toEqual(before);

  await seller.run("transfer.ack", { id: taken.id, reject: true });
  expect((await buyer.run("transfer.confirm", { id, reference: "0xabc" })).status).toBe("confirmed");
  expect((await rival.run("transfer.status", { id: taken.id })).transfers).toMatchObject([
    { status: "rejected" },
  ]);
});

test("strangers' transfers are bounded, and a refused one writes nothing", async () => {
  const seller = await newSeller({ pending: { max: 3, per_peer: 2 }, strangers_per_day: 4 });
  const stranger = () => identityClient(node.origin, seller.aid, peerOf(seller.url).credentials);
  const notice = async (who = stranger(), given = terms) => {
    const id = `tr_${randomId()}`;
    await who.run("transfer.notice", { id, terms: given, reference: id });
    return id;
  };
  const refused = async (send: () => Promise<unknown>, why: string) => {
    const before = await rowsOf(node, seller.aid);
    await expect(send()).rejects.toThrow(why);
    expect(await rowsOf(node, seller.aid)).toEqual(before);
  };
  await refused(() => notice(stranger(), { ...terms, method: "cash" }), "takes usdc on base");
  const eager = stranger();
  const ids = [await notice(eager), await notice(eager)];
  await refused(() => notice(eager), "too many");
  await notice();
  await refused(notice, "too many");
  for (const id of ids) await seller.run("transfer.ack", { id, reject: true });
  await notice();
  await refused(notice, "today");
});
