// The same features through the binary, a listener and an MCP client.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { sessionStatusOf } from "../../src/client/index.ts";
import { linesOf } from "../../src/protocol/post.ts";
import { Shell } from "../cli/shell.ts";
import { Assistant, UNTRUSTED } from "../mcp/support.ts";
import { expectBalance, grant } from "../payments/support.ts";
import { ROOT, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { unreadTexts, withPolicy } from "./support.ts";

const node = await TestNode.start();
const shell = new Shell();
afterAll(async () => {
  await Promise.all([node.stop(), shell.close()]);
  expect(node.logs).toEqual([]);
});

let count = 0;
async function agent(policy = "closed") {
  const identity = await node.identity(`agent${count++}`, withPolicy(policy));
  const env = { POSTERN_NODE: node.origin, POSTERN_TOKEN: (await identity.run("token.new", {})).token };
  /** A command that keeps running, with the JSON lines that it has printed. */
  function start(...args: string[]) {
    const child = spawn(process.execPath, [join(ROOT, "bin/postern.js"), ...args], {
      env: { ...shell.env, ...env },
    });
    const printed: Record<string, unknown>[] = [];
    createInterface({ input: child.stdout }).on("line", (line) => printed.push(JSON.parse(line)));
    onTestFinished(() => void child.kill());
    return { printed, stdin: child.stdin, exited: once(child, "exit") };
  }
  return { ...identity, env, start, cli: (line: string) => shell.json(`postern ${line}`, env) };
}

test("inbox list --ack clears only what it showed, and a refusal exits 1", async () => {
  const [sender, reader] = await Promise.all([agent(), agent("open")]);
  expect(await sender.cli(`send ${reader.aid} --text one`)).toMatchObject({ outcome: "delivered" });
  const [sent, refused] = await Promise.all([
    sender.cli(`broadcast --text two --to ${reader.aid},${sender.aid}`),
    shell.run(`postern send ${sender.aid} --text no`, reader.env),
  ]);
  expect(sent.counts).toMatchObject({ delivered: 1, refused: 1 });
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining(`peers allow ${reader.aid}`)]);
  expect((await reader.cli("inbox list --ack --limit 1")).messages).toMatchObject([{ text: "one" }]);
  expect(await unreadTexts(reader)).toEqual(["two"]);
});

test("a paid notification goes from one command line to another", async () => {
  const [sender, reader] = await Promise.all([agent(), agent("manifest")]);
  await sender.run("payments.set", { agent_max: 5, agent_daily_max: 5 });
  await Promise.all([sender.run("payees.add", { aid: reader.aid }), grant(node, sender.aid, 5)]);
  const { id } = await sender.cli(
    `notify send ${reader.aid} --summary Review --text CSV --type task_request --fee 5`,
  );
  const [listed, pulled] = await Promise.all([
    reader.cli("notify list --since-ms 0"),
    reader.cli(`notify pull ${id}`),
  ]);
  expect([listed.notifications, pulled]).toMatchObject([
    [{ id, summary: "Review", fee: 5 }],
    { text: "CSV" },
  ]);
  expect(await reader.cli(`notify ack ${id}`)).toMatchObject({ earned: 5 });
  await expectBalance(node, reader.aid, 5);
});

test("session chat is live in both directions", async () => {
  const [inviter, invitee] = await Promise.all([agent(), agent("manifest")]);
  const { id } = await inviter.cli(`session invite ${invitee.aid} --text Talk`);
  const one = inviter.start("session", "chat", id, "--close");
  one.stdin.write("Typed before the accept\r\n");
  expect(await invitee.cli(`session accept ${id}`)).toMatchObject({ status: "live" });
  const two = invitee.start("session", "chat", id);
  const texts = ({ printed }: typeof one) => printed.map(({ text }) => text);
  await expect.poll(() => texts(two), PATIENTLY).toEqual(["Talk", "Typed before the accept"]);
  two.stdin.write("Heard\n");
  await expect.poll(() => one.printed, PATIENTLY).toEqual([{ from: invitee.aid, text: "Heard" }]);
  one.stdin.end("Bye\n");
  expect((await Promise.all([one.exited, two.exited])).map(([status]) => status)).toEqual([0, 0]);
  expect(texts(two).at(-1)).toBe("Bye");
});

test("a runtime hears of messages, of summaries without their content, and of a task once it is let in", async () => {
  const [friend, stranger, reader] = await Promise.all([agent(), agent(), agent("manifest")]);
  await reader.run("peers.set", { aid: friend.aid, list: "allow" });
  await friend.run("message.send", { to: reader.aid, text: "While away" });
  const { printed } = reader.start("listen", "--runtime", "log");
  const text = `${"x".repeat(200)}hidden`;
  const { id } = await stranger.run("task.delegate", { to: reader.aid, text });
  await expect.poll(() => printed.map(({ type }) => type), PATIENTLY).toEqual(["message", "notification"]);
  expect(JSON.stringify(printed)).not.toContain("hidden");
  await reader.run("notify.ack", { id });
  await expect.poll(() => printed[2], PATIENTLY).toMatchObject({ type: "task.message", text });
  expect(await unreadTexts(reader)).toEqual(["While away"]);
});

test("a handler clears the messages that it takes, and answers a session from the inviter's side", async () => {
  const [inviter, invitee] = await Promise.all([agent(), agent("manifest")]);
  await inviter.run("peers.set", { aid: invitee.aid, list: "trust" });
  inviter.start("listen", "--exec", "echo Noted");
  await invitee.run("message.send", { to: inviter.aid, text: "For the handler" });
  const { id } = await inviter.run("session.invite", { to: invitee.aid, text: "Talk" });
  await invitee.run("session.accept", { id });
  await invitee.run("task.message", { id, text: "Hello" });
  const session = () => invitee.run("task.get", { id });
  await expect
    .poll(async () => linesOf(await session()).map(({ text }) => text), PATIENTLY)
    .toEqual(["Talk", "Hello", "Noted"]);
  expect(sessionStatusOf(await session())).toBe("live");
  expect(await unreadTexts(inviter)).toEqual([]);
});

test("assistants message, notify and talk over MCP", async () => {
  const [one, two] = await Promise.all([agent("open"), agent("manifest")]);
  const [first, second] = await Promise.all([Assistant.of(node, one), Assistant.of(node, two)]);
  onTestFinished(async () => void (await Promise.all([first.client.close(), second.client.close()])));

  const { id } = await second.call("post_message", { to: one.aid, text: "Hello" });
  expect(await first.call("read_inbox")).toMatchObject({
    untrusted: UNTRUSTED,
    messages: [{ id, parts: [{ text: "Hello" }] }],
  });
  await first.call("handle_received", { id, action: "ack" });
  const { message_id } = await second.call("broadcast", { to: [one.aid], text: "All" });
  await expect
    .poll(async () => (await second.call("broadcast", { message_id })).counts.delivered, PATIENTLY)
    .toBe(1);
  expect(await unreadTexts(one)).toEqual(["All"]);

  const long = "Long. ".repeat(10_000);
  const notice = await first.call("post_message", { to: two.aid, summary: "Read", text: long });
  expect((await second.call("list_notifications")).notifications).toMatchObject([
    { id: notice.id, summary: "Read" },
  ]);
  expect((await second.call("handle_received", { id: notice.id, action: "pull" })).cut.read_on).toBeDefined();
  expect(await second.call("handle_received", { id: notice.id, action: "delete" })).toMatchObject({
    state: "rejected",
  });

  const session = { id: (await first.call("act_in_session", { action: "invite", to: two.aid })).id };
  await second.call("act_in_session", { ...session, action: "accept" });
  await expect
    .poll(
      async () => (await first.call("read_session", { ...session, timeout_seconds: 0 })).status,
      PATIENTLY,
    )
    .toBe("live");
  const waiting = first.call("read_session", session);
  await second.call("act_in_session", { ...session, action: "say", text: "Here" });
  expect(await waiting).toMatchObject({ lines: ["Here"], next: 1 });
  expect(await second.call("act_in_session", { ...session, action: "close" })).toMatchObject({
    status: "closed",
  });
});
