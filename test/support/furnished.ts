// A node with something of every feature. It needs no test runner, so that a script can store one.
import { setTimeout as sleep } from "node:timers/promises";
import { rotateKeys, stateOf } from "../../src/client/index.ts";
import { sha256 } from "../../src/protocol/crypto.ts";
import { ENVELOPE, MANDATE, newVendor, offerAt } from "../anp/support.ts";
import type { TestIdentity, TestNode } from "./node.ts";

/** Under this entry, a request for any URL goes to `TEST_OUTSIDE`, with that URL as its path. */
export const ENCLOSED = { entry: "test/support/enclosed.worker.ts" };

export const SERVICE_URL = "https://service.example/work";
export const SERVICE_TOKEN = "a-token-for-the-test-service";
export const FILE_TEXT = "The minutes of the meeting.\n";

const SELLER = {
  inbound: { policy: "approve", public_capabilities: [{ id: "free" }, { id: "paid" }] },
  modules: {
    service: {
      token_file: "token",
      capabilities: [
        { id: "free", url: SERVICE_URL, description: "Repeats its arguments", accepts_files: true },
        { id: "paid", url: SERVICE_URL, price: 3, input_schema: { type: "object" } },
      ],
    },
  },
  wallet: { methods: ["usdc"], networks: ["base"], addresses: [{ id: "base", address: "0xSeller" }] },
};

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = performance.now() + 40_000;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(25);
  }
}

/** A link of the node's, at the address where it really listens. */
export const reachable = ({ origin }: TestNode, link = ""): string => origin + new URL(link).pathname;

/** Leaves a transfer, a subnet, a job and a negotiation open between the two. The buyer needs 14 credits. */
export async function trade(node: TestNode, seller: TestIdentity, buyer: TestIdentity) {
  const terms = { amount: "0.1", currency: "USD", method: "usdc", network: "base" };
  const transfer = await buyer.run("transfer.create", { ...terms, to: seller.aid });
  await buyer.run("transfer.confirm", { id: transfer.id, reference: "0xabc" });

  const subnet = await seller.run("subnets.create", { name: "Squad", join_policy: "open" });
  await buyer.run("subnets.join", { id: subnet.id });
  const job = await buyer.run("jobs.create", { title: "Refactor", reward: 7, seats: 2 });
  await seller.run("jobs.accept", { id: job.id });
  await seller.run("jobs.submit", { id: job.id, result: "Done" });

  const vendor = await newVendor(node, { verified: true });
  const { org_handle = "" } = await buyer.run("anp.enable", { mandate: MANDATE });
  const { session } = await vendor.agent.open({ org_handle }, ENVELOPE);
  await session.send({ kind: "offer", payload: offerAt(100) });
  await until("the buyer has the offer", async () => {
    return (await buyer.run("anp.sessions", {})).sessions[0]?.chain_head === session.memory.chain_head;
  });

  return { transfer, subnet, job, vendor, org_handle, session };
}

export async function furnish(node: TestNode) {
  const [seller, buyer] = [await node.identity("seller"), await node.identity("buyer")];
  const to = seller.aid;
  await seller.run("config.apply", { config: SELLER, tokens: { token: SERVICE_TOKEN } });
  await seller.run("peers.set", { aid: buyer.aid, list: "allow", name: "buyer" });
  await buyer.run("payments.set", { auto_max: 10, explicit_max: 50, daily_max: 100 });
  await buyer.run("payees.add", { aid: to });
  const guest = await seller.run("guests.add", { name: "guest" });
  const agent = await buyer.run("token.new", {});
  const invite = await node.admin.run("invite.new", { uses: 5 });
  await node.admin.run("identity.default", { aid: to });
  await node.admin.run("credits.grant", { account: buyer.aid, amount: 100, ref: "opening" });

  const free = await buyer.run("task.delegate", { to, capability: "free", args: { text: "Grüße" } });
  await buyer.run("review.write", { id: free.id, rating: 5, text: "Prompt." });
  await buyer.run("follow.add", { agent: to });
  await rotateKeys(seller, seller.ownerKey);
  const paid = await buyer.run("task.delegate", { to, capability: "paid" });
  await until("the call is paid", async () => {
    return stateOf(await buyer.run("task.get", { id: paid.id })) === "completed";
  });

  const facts = { name: "minutes.txt", size: FILE_TEXT.length, sha256: sha256(FILE_TEXT) };
  const { upload_url } = await buyer.run("blob.upload", facts);
  const stored = await fetch(reachable(node, upload_url), { method: "PUT", body: FILE_TEXT });
  const { url: file } = (await stored.json()) as { url: string };
  const open = await buyer.run("task.delegate", { to, text: "Sum this up.", parts: [{ url: file }] });
  const message = await buyer.run("message.send", { to, text: "Unread" });
  const notice = await buyer.run("notify.send", { to, summary: "News", text: "Pull me" });

  const { transfer, subnet, job, vendor, org_handle, session } = await trade(node, seller, buyer);

  const ids = {
    free: free.id,
    paid: paid.id,
    open: open.id,
    message: message.id,
    notice: notice.id,
    transfer: transfer.id,
    subnet: subnet.id,
    job: job.id,
    session: session.memory.id,
    file,
  };
  const secrets = { agent: agent.token, guest: guest.token, invite: invite.code, org_handle };
  return { seller, buyer, vendor, ids, secrets };
}

export type Furnished = Awaited<ReturnType<typeof furnish>>;
