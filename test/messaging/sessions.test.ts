import { afterAll, describe, expect, test } from "vitest";
import { followSession, sessionStatusOf } from "../../src/client/index.ts";
import { peerOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { endOf, expireAll, fateOf, withPolicy } from "./support.ts";

const [node, other] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(async () => {
  await Promise.all([node.stop(), other.stop()]);
  expect([...node.logs, ...other.logs]).toEqual([]);
});

let count = 0;
/** The inviter's own door stays closed. */
async function invited(home: TestNode) {
  const [inviter, invitee] = await Promise.all([
    home.identity(`inviter${count++}`),
    node.identity(`invitee${count++}`, withPolicy("manifest")),
  ]);
  const { id } = await inviter.run("session.invite", {
    to: invitee.url,
    text: "Talk?",
    ttl_seconds: 60,
    metadata: { rounds: 5 },
  });
  return { inviter, invitee, id };
}

const untilLive = (who: TestIdentity, id: string) =>
  expect.poll(async () => sessionStatusOf(await who.run("task.get", { id })), PATIENTLY).toBe("live");

function hearing(who: TestIdentity, id: string) {
  const heard: string[] = [];
  const ended = (async () => {
    for await (const { lines } of followSession(who, id))
      heard.push(...lines.flatMap(({ mine, text }) => (mine ? [] : text)));
  })();
  return { heard, ended };
}

describe.each([
  ["on one node", node],
  ["across nodes", other],
])("%s", (_, home) => {
  test("an accepted session carries text both ways between strangers, and its close loses no line", async () => {
    const { inviter, invitee, id } = await invited(home);
    await inviter.run("message.send", { to: invitee.url, text: "No invitation" });
    expect((await invitee.run("session.pending", {})).sessions).toMatchObject([
      { id, from: inviter.aid, summary: "Talk?", ttl_seconds: 60, metadata: { rounds: 5 } },
    ]);
    await expect(inviter.run("task.message", { id, text: "Early" })).rejects.toThrow(/not been accepted/);

    const { status, metadata } = await invitee.run("session.accept", { id });
    const lastsMs =
      Date.parse(String(metadata?.["anet.session_ends_at"])) - Date.parse(String(status.timestamp));
    expect(Math.round(lastsMs / 1000)).toBe(60);
    const [atInviter, atInvitee] = [hearing(inviter, id), hearing(invitee, id)];
    await invitee.run("task.message", { id, text: "Go on" });
    await expect.poll(() => atInviter.heard, PATIENTLY).toEqual(["Go on"]);

    const lines = Array.from({ length: 20 }, (_line, n) => `Line ${n}`);
    for (const text of lines) await inviter.run("task.message", { id, text });
    expect(sessionStatusOf(await inviter.run("session.close", { id }))).toBe("closed");
    await Promise.all([atInviter.ended, atInvitee.ended]);
    expect(atInvitee.heard).toEqual(["Talk?", ...lines]);
  });

  test("a rejected invitation, and a withdrawn one, open nothing", async () => {
    const { inviter, invitee, id } = await invited(home);
    await invitee.run("session.reject", { id });
    expect(sessionStatusOf(await endOf(inviter, id))).toBe("declined");
    const second = await inviter.run("session.invite", { to: invitee.url });
    await inviter.run("session.close", { id: second.id });
    await expect(invitee.run("session.accept", { id: second.id })).rejects.toMatchObject({
      code: "task_ended",
    });
  });
});

test("a session ends on both sides when its time is up", async () => {
  const { inviter, invitee, id } = await invited(other);
  await invitee.run("session.accept", { id });
  await untilLive(inviter, id);
  await expireAll(node, invitee);
  expect(fateOf(await endOf(inviter, id))).toBe("session_expired");
  for (const side of [inviter, invitee])
    await expect(side.run("task.message", { id, text: "Late" })).rejects.toMatchObject({
      code: "task_ended",
    });
});

test("an inviter ends a session by itself if the invitee's node does not", async () => {
  const { inviter, invitee, id } = await invited(other);
  await invitee.run("session.accept", { id });
  await untilLive(inviter, id);
  await expireAll(other, inviter);
  const ended = await endOf(inviter, id);
  expect([sessionStatusOf(ended), fateOf(ended)]).toEqual(["closed", "session_expired"]);
});

test("a live session admits its own text, and nothing else", async () => {
  const invitee = await node.identity("guarded", withPolicy("manifest"));
  const peer = peerOf(invitee.url);
  const say = (messageId: string, more: object) =>
    peer.send(
      { messageId, role: "ROLE_USER", parts: [{ text: "Hi" }], ...more },
      { returnImmediately: true },
    );
  const { id, contextId } = await say("1", { metadata: { "anet.post": { kind: "session" } } });
  await expect(say("2", { taskId: id })).rejects.toThrow(/not been accepted/);
  await invitee.run("session.accept", { id });
  await invitee.run("inbound.policy", { policy: "closed" });

  expect((await say("3", { taskId: id })).history).toHaveLength(2);
  expect(fateOf(await say("4", { contextId }))).toBe("not_accepting");
  await expect(say("5", { taskId: id, parts: [{ data: { skill: "work", args: {} } }] })).rejects.toThrow(
    /text/,
  );
  await expect(
    say("6", { metadata: { "anet.post": { kind: "session", ttl_seconds: 1801 } } }),
  ).rejects.toThrow(/ttl_seconds/);
  await invitee.run("peers.set", { aid: peer.aid, list: "deny" });
  expect(sessionStatusOf(await invitee.run("task.get", { id }))).toBe("closed");
});
