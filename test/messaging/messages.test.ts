import { afterAll, describe, expect, test } from "vitest";
import { Agent } from "../../src/client/index.ts";
import { peerOf, rowsOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { fateOf, unreadTexts, withPolicy } from "./support.ts";

const [node, other] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(() => Promise.all([node.stop(), other.stop()]));

const OPEN = withPolicy("open");
let count = 0;
const fresh = (at: TestNode, config?: typeof OPEN) => at.identity(`agent${count++}`, config);
const send = (from: TestIdentity, to: TestIdentity, text: string, message_id?: string) =>
  from.run("message.send", { to: to.url, text, message_id });

describe.each([
  ["on one node", node],
  ["across nodes", other],
])("%s", (_, home) => {
  test("a message is stored once however often it is sent, and its sender gets a receipt", async () => {
    const [sender, reader] = await Promise.all([fresh(home), fresh(node, OPEN)]);
    const sent = await send(sender, reader, "Hello", "once");
    expect(sent.metadata).toMatchObject({ "anet.kind": "message", "anet.receipt_verified": "verified" });
    expect((await send(sender, reader, "Hello", "once")).id).toBe(sent.id);
    await expect(send(sender, reader, "Other", "once")).rejects.toMatchObject({ code: "message_id_reused" });
    await expect(
      sender.run("task.delegate", { to: reader.url, text: "Hello", message_id: "once" }),
    ).rejects.toMatchObject({ code: "message_id_reused" });

    expect((await reader.run("inbox.list", {})).messages).toMatchObject([
      { id: sent.id, from: sender.aid, text: "Hello", trust: "public" },
    ]);
    expect((await reader.run("task.list", {})).tasks).toEqual([]);
    expect(await reader.run("inbox.ack", { ids: [sent.id, "absent"] })).toEqual({ acked: [sent.id] });
    expect(await reader.run("inbox.ack", { ids: [sent.id] })).toEqual({ acked: [] });
    expect(await unreadTexts(reader)).toEqual([]);
  });
});

test("an acknowledged message survives a kill, and a retry on the wire does not double it", async () => {
  const reader = await fresh(other, OPEN);
  const message = {
    messageId: "1",
    role: "ROLE_USER" as const,
    parts: [{ text: "Plain A2A" }],
    metadata: { "anet.post": { kind: "message" } },
  };
  const peer = peerOf(reader.url);
  const { id } = await peer.send(message);
  await other.restart();
  expect((await peer.send(message)).id).toBe(id);
  expect(await unreadTexts(reader)).toEqual(["Plain A2A"]);
  await expect(
    peer.send({ ...message, messageId: "2", metadata: { "anet.post": { kind: "parcel" } } }),
  ).rejects.toThrow(/kind/);
});

test("a full inbox refuses visibly and drops nothing, and strangers cannot crowd out a listed peer", async () => {
  const reader = await fresh(node, withPolicy("open", { inbox: { max: 3, per_peer: 2 } }));
  const [eager, second, friend] = await Promise.all([fresh(node), fresh(other), fresh(node)]);
  await reader.run("peers.set", { aid: friend.aid, list: "allow" });
  const fates = [];
  for (const [index, sender] of [eager, eager, eager, second, second, friend].entries())
    fates.push(fateOf(await send(sender, reader, String(index))));
  expect(fates).toEqual(["delivered", "delivered", "inbox_full", "delivered", "inbox_full", "delivered"]);

  const first = await reader.run("inbox.list", { limit: 3 });
  const rest = await reader.run("inbox.list", { after: first.next });
  expect([...first.messages, ...rest.messages].map(({ text }) => text)).toEqual(["0", "1", "3", "5"]);
  await reader.run("inbox.ack", { ids: first.messages.slice(0, 1).map(({ id }) => id) });
  expect(fateOf(await send(eager, reader, "again"))).toBe("delivered");
});

test("retention takes a message only once it has been acknowledged", async () => {
  const [sender, reader] = await Promise.all([fresh(node), fresh(node, OPEN)]);
  const [read] = [await send(sender, reader, "read"), await send(sender, reader, "unread")];
  await reader.run("inbox.ack", { ids: [read.id] });
  await node.sql(reader.aid, "UPDATE tasks SET kept_since = kept_since - 5 * 86400000");
  await reader.run("config.apply", { config: { content_retention: "1d" } });
  await expect
    .poll(
      async () => (await reader.run("task.get", { id: read.id })).metadata?.["anet.content_deleted"],
      PATIENTLY,
    )
    .toBe(true);
  expect(await unreadTexts(reader)).toEqual(["unread"]);
});

test("a closed door gives its reason, to a denied peer too, and stores nothing", async () => {
  const reader = await fresh(node);
  const [stranger, denied] = await Promise.all([fresh(other), fresh(other)]);
  await reader.run("inbound.policy", { policy: "closed", closed_reason: "Back in May" });
  await reader.run("peers.set", { aid: denied.aid, list: "deny" });
  const before = await rowsOf(node, reader.aid);
  for (const sender of [stranger, denied]) {
    const { status } = await send(sender, reader, "Hello");
    expect(status.message?.parts).toEqual([{ text: "The other side is closed, and says: Back in May" }]);
  }
  expect(await rowsOf(node, reader.aid)).toEqual(before);
});

test("an anonymous caller may leave a message under open, but is never queued", async () => {
  const reader = await fresh(node, OPEN);
  const post = (fields: object) =>
    new Agent(reader.url).send({
      messageId: "1",
      role: "ROLE_USER",
      parts: [{ text: "Hi" }],
      metadata: { "anet.post": fields },
    });
  expect(fateOf(await post({ kind: "message" }))).toBe("delivered");
  expect(fateOf(await post({ kind: "notification", summary: "Hi" }))).toBe("not_accepting");
  expect(fateOf(await post({ kind: "session" }))).toBe("not_accepting");
});

async function outcomesOf(sender: TestIdentity, broadcast_id: string) {
  const read = () => sender.run("broadcast.get", { broadcast_id });
  await expect.poll(async () => (await read()).counts.queued, PATIENTLY).toBe(0);
  return Object.fromEntries(
    (await read()).outcomes.map(({ to, outcome, reason }) => [to, reason ?? outcome]),
  );
}

test("a broadcast has an outcome for each recipient, and a retry sends nothing twice", async () => {
  const [sender, near, far, closed, manifest] = await Promise.all([
    fresh(node),
    fresh(node, OPEN),
    fresh(other, OPEN),
    fresh(node),
    fresh(other, withPolicy("manifest")),
  ]);
  const absent = `aid_${"1".repeat(64)}`;
  const request = {
    to: [near.aid, near.url, far.url, closed.aid, manifest.url, absent],
    text: "All",
    broadcast_id: "b",
  };
  await sender.run("broadcast.send", request);
  await sender.run("broadcast.send", request);
  expect(await outcomesOf(sender, "b")).toEqual({
    [near.aid]: "delivered",
    [far.aid]: "delivered",
    [closed.aid]: "not_accepting",
    [manifest.aid]: "held",
    [absent]: "unknown_agent",
  });
  expect([await unreadTexts(near), await unreadTexts(far)]).toEqual([["All"], ["All"]]);
  await expect(
    sender.run("broadcast.send", { to: [near.aid], text: "x".repeat(20_000) }),
  ).rejects.toMatchObject({
    code: "too_large",
  });
});

test("a broadcast by tag reaches this node's agents and a followed node's, but not its sender", async () => {
  const agents = await Promise.all([fresh(node, OPEN), fresh(node, OPEN), fresh(other, OPEN)]);
  const [sender, near, far] = agents;
  for (const agent of agents) {
    await agent.run("profile.set", { tags: ["coding"] });
    await agent.run("identity.publish", { visibility: "listed" });
  }
  const found = (at: TestNode) => async () =>
    (await at.admin.run("directory.find", { tag: "coding" })).agents.length;
  await expect.poll(found(other), PATIENTLY).toBe(1);
  await node.admin.run("hubs.add", { url: other.origin });
  await expect.poll(found(node), PATIENTLY).toBe(3);

  const { broadcast_id } = await sender.run("broadcast.send", { tag: "coding", text: "Help?" });
  expect(await outcomesOf(sender, broadcast_id)).toEqual({ [near.aid]: "delivered", [far.aid]: "delivered" });
  await expect(sender.run("broadcast.send", { tag: "nobody", text: "Help?" })).rejects.toThrow(/Nobody/);
});
