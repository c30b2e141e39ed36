import { expect, vi } from "vitest";
import { bearer, identityClient, type Task } from "../../src/client/index.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";

const ROOMY = { per_caller_per_min: 1000, max_inflight: 200, per_caller_inflight: 200 };

/** A config whose capability `costs.N` has the price N. */
export const selling = (url: string, prices: number[], limits: JsonObject = ROOMY) => ({
  inbound: { public_capabilities: prices.map((price) => ({ id: `costs.${price}`, ...limits })) },
  modules: { service: { capabilities: prices.map((price) => ({ id: `costs.${price}`, url, price })) } },
});

export const grant = (node: TestNode, account: string, amount: number) =>
  node.admin.run("credits.grant", { account, amount, ref: randomId() });

export const buy = (
  buyer: Pick<TestIdentity, "run">,
  seller: TestIdentity,
  price: number,
  args: JsonObject = {},
) => buyer.run("task.delegate", { to: seller.url, capability: `costs.${price}`, args });

export async function agentOf(node: TestNode, identity: TestIdentity) {
  const { token } = await identity.run("token.new", {});
  return identityClient(node.origin, identity.aid, bearer(token));
}

/** Waits until the account has this balance and nothing held. */
export const expectBalance = (node: TestNode, account: string, balance: number) =>
  expect
    .poll(() => node.admin.run("credits.balance", { account }), PATIENTLY)
    .toMatchObject({ balance, held: 0 });

export const expectBalancedBooks = (node: TestNode) =>
  vi.waitFor(async () => {
    expect(await node.admin.run("credits.audit", {})).toMatchObject({ problems: [], open_holds: 0 });
  }, PATIENTLY);

export const limitOf = (task: Task) => (task.metadata?.["anet.spend_refusal"] as { limit: string })?.limit;

/** The data of the identity's records of one type, oldest first. */
export async function recordsOf(node: TestNode, { aid }: TestIdentity, type: string): Promise<JsonObject[]> {
  const rows = await node.sql(aid, "SELECT line FROM evidence ORDER BY seq");
  return rows
    .map(({ line }) => JSON.parse(String(line)))
    .flatMap((record) => (record.type === type ? record.data : []));
}
