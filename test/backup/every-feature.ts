import { expect } from "vitest";
import { bearer, identityClient, rotateKeys, uploadPart, verifyLog } from "../../src/client/index.ts";
import { digestOf, MIB, someBytes } from "../files/support.ts";
import { buy, expectBalance, grant, selling } from "../payments/support.ts";
import { verifiedChain } from "../support/evidence.ts";
import { trade } from "../support/furnished.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";

const WALLET = { methods: ["usdc"], networks: ["base"], addresses: [{ id: "base", address: "0xSeller" }] };

/** Gives two identities something of every feature. Returns a way to read all of it back, on any node. */
export async function useEveryFeature(
  node: TestNode,
  seller: TestIdentity,
  buyer: TestIdentity,
  service: string,
) {
  await seller.run("config.apply", { config: { ...selling(service, [0, 3]), wallet: WALLET } });
  await buyer.run("config.apply", {
    config: { payments: { auto_max: 10, explicit_max: 50, daily_max: 100 } },
  });
  await buyer.run("payees.add", { aid: seller.aid });
  await seller.run("peers.set", { aid: buyer.aid, list: "allow" });
  await seller.run("guests.add", { name: "guest" });
  const { token } = await buyer.run("token.new", {});
  await node.admin.run("invite.new", {});
  await node.admin.run("identity.default", { aid: seller.aid });
  await grant(node, buyer.aid, 100);

  const free = await buy(buyer, seller, 0, { free: true });
  await buyer.run("review.write", { id: free.id, rating: 5 });
  await buyer.run("follow.add", { agent: seller.aid });
  await buy(buyer, seller, 3, { paid: true });
  await expectBalance(node, seller.aid, 3);
  await rotateKeys(seller, seller.ownerKey);
  const conversation = await buyer.run("task.delegate", {
    to: seller.aid,
    text: "A long text. ".repeat(2000),
  });
  await buyer.run("message.send", { to: seller.aid, text: "Unread" });
  const file = await uploadPart(buyer, someBytes(2 * MIB), { name: "large.bin" });

  const { subnet, job, session } = await trade(node, seller, buyer);
  for (const { aid } of [seller, buyer])
    await eventually(() =>
      node.sql(aid, "SELECT kind FROM jobs WHERE kind IN ('deliver', 'keys', 'push')"),
    ).toEqual([]);

  async function readBack(at: TestNode, identities: TestIdentity[]) {
    const agent = identityClient(at.origin, buyer.aid, bearer(token));
    const log = await agent.run("anp.log", { session: session.memory.id });
    expect(() => verifyLog(log)).not.toThrow();
    const own = identities.map(async (identity) => {
      await verifiedChain(identity);
      const { tasks } = await identity.run("task.list", {});
      const whole = await Promise.all(tasks.map(({ id }) => identity.run("task.get", { id })));
      return {
        keys: await identity.run("identity.keys", {}),
        config: await identity.run("config.show", {}),
        tasks: whole.map(({ id, status, history, artifacts }) => ({
          id,
          state: status.state,
          history,
          artifacts,
        })),
        reviews: await identity.run("review.list", {}),
        transfers: (await identity.run("transfer.status", {})).transfers.map(({ id, status }) => ({
          id,
          status,
        })),
        inbox: await identity.run("inbox.list", {}),
        balance: await identity.run("payments.balance", {}),
      };
    });
    const link = String(file.url).replace(node.origin, at.origin);
    return {
      own: await Promise.all(own),
      aids: (await at.admin.run("identity.list", {})).identities.map(({ aid }) => aid),
      books: await at.admin.run("credits.audit", {}),
      file: digestOf(await (await fetch(link)).bytes()),
      job: (await agent.run("jobs.get", { id: job.id })).participants.map(({ state, result }) => ({
        state,
        result,
      })),
      members: (await agent.run("subnets.members", { id: subnet.id })).members.map(({ aid }) => aid),
      log,
    };
  }
  return { readBack, job, conversation };
}
