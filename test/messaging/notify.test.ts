import { createHash } from "node:crypto";
import { afterAll, describe, expect, test } from "vitest";
import { stateOf } from "../../src/client/index.ts";
import { agentOf, expectBalance, expectBalancedBooks, grant, recordsOf } from "../payments/support.ts";
import { peerOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { endOf, expireAll, fateOf, withPolicy } from "./support.ts";

const [node, other] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(async () => {
  await Promise.all([node.stop(), other.stop()]);
  expect([...node.logs, ...other.logs]).toEqual([]);
});

let count = 0;
async function pair(home: TestNode, inbound: object = {}, credits = 0) {
  const [sender, reader] = await Promise.all([
    home.identity(`sender${count++}`),
    node.identity(`reader${count++}`, withPolicy("manifest", inbound)),
  ]);
  if (credits > 0) await grant(node, sender.aid, credits);
  return { sender, reader };
}

const offer = (sender: Pick<TestIdentity, "run">, reader: TestIdentity, fee?: number, message_id?: string) =>
  sender.run("notify.send", { to: reader.url, summary: "Paid review", text: "The details", fee, message_id });

test("a stranger's task waits as a summary, and the agent lets it in", async () => {
  const { sender, reader } = await pair(other);
  const agent = await agentOf(node, reader);
  const text = `${"x".repeat(200)} and the rest`;
  const { id } = await sender.run("task.delegate", { to: reader.url, text });
  expect((await agent.run("notify.list", {})).notifications).toMatchObject([
    { id, from: sender.aid, kind: "task", type: "task_request", summary: "x".repeat(200), bytes: 226 },
  ]);
  expect((await agent.run("task.get", { id })).history).toBeUndefined();
  await expect(agent.run("task.message", { id, state: "completed" })).rejects.toThrow(/notify ack/);

  expect((await agent.run("notify.pull", { id })).text).toBe(text);
  await agent.run("notify.ack", { id });
  expect((await agent.run("inbound.next", { wait_ms: 0 })).task?.id).toBe(id);
  await sender.run("task.message", { id, text: "More" });
  await expect.poll(async () => (await agent.run("task.get", { id })).history?.length, PATIENTLY).toBe(2);
  await agent.run("task.message", { id, text: "Done", state: "completed" });
  expect(stateOf(await endOf(sender, id))).toBe("completed");
});

test("a notification has its own type and time, and a stranger has a share of the queue", async () => {
  const { sender, reader } = await pair(node, { pending: { per_peer: 2 } });
  await sender.run("notify.send", { to: reader.aid, summary: "First", type: "alert", ttl_hours: 2 });
  await offer(sender, reader);
  expect(fateOf(await offer(sender, reader))).toBe("caller_busy");
  const { notifications } = await reader.run("notify.list", {});
  const hours = notifications.map(
    (each) => (Date.parse(each.expires_at) - Date.parse(each.received_at)) / 3600e3,
  );
  expect(notifications.map(({ type }) => type)).toEqual(["notification", "alert"]);
  expect(hours).toEqual([168, 2]);
  await expect(sender.run("notify.send", { to: reader.aid, summary: "x".repeat(201) })).rejects.toThrow(
    /summary/,
  );
});

test("a pull shows hosted content only if it has the promised hash, and counts either way", async () => {
  const { sender, reader } = await pair(other, {}, 5);
  let hosted = "Changed since";
  const host = await startService((_, response) => response.end(hosted));
  try {
    const content_hash = `sha256:${createHash("sha256").update("The report").digest("hex")}`;
    const { id } = await sender.run("notify.send", {
      to: reader.url,
      summary: "Report",
      content_url: host.url,
      content_hash,
      fee: 5,
    });
    expect(host.received).toEqual([]);
    await expect(reader.run("notify.pull", { id })).rejects.toMatchObject({ code: "not_verified" });
    expect((await reader.run("notify.list", {})).notifications).toMatchObject([{ id, pulled: true }]);
    hosted = "The report";
    expect((await reader.run("notify.pull", { id })).parts.at(-1)).toEqual({ text: "The report" });
    await reader.run("notify.ack", { id });
  } finally {
    await host.stop();
  }
});

describe.each([
  ["on one node", node],
  ["across nodes", other],
])("a fee %s", (_, home) => {
  test("is held once on sending, and captured only by an ack after a pull", async () => {
    const { sender, reader } = await pair(home, {}, 10);
    const sent = await offer(sender, reader, 4, "once");
    const { id } = await offer(sender, reader, 4, "once");
    expect([id, fateOf(sent)]).toEqual([sent.id, "held"]);
    expect(await node.admin.run("credits.balance", { account: sender.aid })).toMatchObject({
      balance: 6,
      held: 4,
    });
    expect((await sender.run("payments.show", {})).spent_today).toBe(4);

    await expect(reader.run("notify.ack", { id })).rejects.toThrow(/notify pull/);
    await expect(reader.run("task.message", { id, state: "completed" })).rejects.toMatchObject({
      code: "unsupported",
    });
    expect(await reader.run("notify.pull", { id })).toMatchObject({ text: "The details", fee: 4 });
    await reader.run("notify.ack", { id });
    await Promise.all([expectBalance(node, sender.aid, 6), expectBalance(node, reader.aid, 4)]);
    expect((await endOf(sender, id)).metadata).toMatchObject({ "anet.receipt_verified": "verified" });
    expect(await recordsOf(home, sender, "anet.payment.settled")).toMatchObject([{ amount: 4 }]);
  });

  test("goes back on a delete, a cancel, an expiry and a denial", async () => {
    const { sender, reader } = await pair(home, {}, 10);
    const endings = {
      declined: (id: string) => reader.run("notify.delete", { id }),
      canceled_by_requester: (id: string) => sender.run("task.cancel", { id }),
      notice_expired: () => expireAll(node, reader),
      peer_denied: () => reader.run("peers.set", { aid: sender.aid, list: "deny" }),
    };
    for (const [reason, end] of Object.entries(endings)) {
      const { id } = await offer(sender, reader, 10);
      await end(id);
      expect(fateOf(await endOf(reader, id))).toBe(reason);
      await expectBalance(node, sender.aid, 10);
    }
  });
});

test("a sender cannot cancel the fee for what has been read", async () => {
  const { sender, reader } = await pair(node, {}, 3);
  const { id } = await offer(sender, reader, 3);
  await reader.run("notify.pull", { id });
  await sender.run("task.cancel", { id });
  await reader.run("notify.ack", { id });
  await expectBalance(node, reader.aid, 3);
});

test("a fee is under the sender's tiers, and needs credits on the recipient's node", async () => {
  const { sender, reader } = await pair(other, {}, 12);
  const agent = await agentOf(other, sender);
  await expect(offer(sender, reader, 13)).rejects.toThrow(/INSUFFICIENT_FUNDS/);
  await expect(offer(sender, reader, 11)).rejects.toThrow(/explicit_max/);
  await expect(offer(agent, reader, 2)).rejects.toThrow(/agent_max/);
  await sender.run("payments.set", { agent_max: 2, agent_daily_max: 3 });
  await expect(offer(agent, reader, 2)).rejects.toThrow(/payees add/);
  await sender.run("payees.add", { aid: reader.aid });
  const { id } = await offer(agent, reader, 2);
  await expect(offer(agent, reader, 2)).rejects.toThrow(/agent_daily_max/);
  expect((await reader.run("notify.list", {})).notifications).toMatchObject([{ id }]);
  await reader.run("notify.delete", { id });
});

test("a fee over its sender's limit is refused with the command that would allow it", async () => {
  const { sender, reader } = await pair(node, {}, 20);
  await expect(offer(sender, reader, 12)).rejects.toThrow("postern payments set explicit_max=12");
});

test("a minimum fee binds strangers, and a fee that is only claimed buys nothing", async () => {
  const { sender, reader } = await pair(node, { min_attention_fee: 3 }, 3);
  const tooLittle = await offer(sender, reader, 2);
  expect(fateOf(tooLittle)).toBe("fee_required");
  expect(tooLittle.status.message?.parts[0]?.text).toContain("--fee 3");
  expect(fateOf(await sender.run("message.send", { to: reader.aid, text: "Free" }))).toBe("fee_required");
  const metadata = { "anet.post": { kind: "notification", summary: "Trust me", fee: 3 } };
  await expect(
    peerOf(reader.url).send({ messageId: "1", role: "ROLE_USER", parts: [{ text: "Hi" }], metadata }),
  ).rejects.toThrow(/not paid/);

  // Both may be signed while the balance covers one; the ledger then holds only that one.
  const both = await Promise.allSettled([offer(sender, reader, 3), offer(sender, reader, 3)]);
  const held = both.flatMap((each) =>
    each.status === "fulfilled" && fateOf(each.value) === "held" ? each.value.id : [],
  );
  expect((await reader.run("notify.list", {})).notifications.map(({ id }) => id)).toEqual(held);
  expect(held).toHaveLength(1);
  await reader.run("notify.delete", { id: String(held[0]) });

  await reader.run("peers.set", { aid: sender.aid, list: "allow" });
  expect(fateOf(await offer(sender, reader))).toBe("held");
});

test("when acks race deletes and expiry, each fee ends once and credits are conserved", async () => {
  const ROUNDS = 24;
  const { sender, reader } = await pair(other, { pending: { per_peer: ROUNDS } }, 2 * ROUNDS);
  const ids = (await Promise.all(Array.from({ length: ROUNDS }, () => offer(sender, reader, 2)))).map(
    ({ id }) => id,
  );
  await Promise.all(ids.map((id) => reader.run("notify.pull", { id })));

  const race = async (id: string, n: number) => {
    const verbs = n % 2 ? (["ack", "delete"] as const) : (["delete", "ack"] as const);
    const tried = await Promise.allSettled(verbs.map((verb) => reader.run(`notify.${verb}`, { id })));
    return verbs.filter((_verb, at) => tried[at]?.status === "fulfilled").join();
  };
  const early = await Promise.all(ids.slice(0, 8).map(race));
  await expireAll(node, reader);
  const winners = [...early, ...(await Promise.all(ids.slice(8).map(race)))];

  const ends = await Promise.all(ids.map(async (id) => fateOf(await endOf(sender, id))));
  const END_OF: Record<string, string> = { ack: "delivered", delete: "declined", "": "notice_expired" };
  expect(ends).toEqual(winners.map((winner) => END_OF[winner]));
  const earned = 2 * winners.filter((winner) => winner === "ack").length;
  await Promise.all([
    expectBalance(node, reader.aid, earned),
    expectBalance(node, sender.aid, 2 * ROUNDS - earned),
  ]);
  await expectBalancedBooks(node);
});
