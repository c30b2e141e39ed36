// The real commands. Alice's home has her owner key; Bob's agent has a home of its own and only a token.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, test } from "vitest";
import { SEALED_TEXT } from "../../src/protocol/sealed.ts";
import { Bed } from "../listen/bed.ts";
import { Assistant, TRANSPORTS } from "../mcp/support.ts";
import { ROOT } from "../support/node.ts";
import { plunder } from "./support.ts";

const bed = await Bed.start();
afterAll(() => bed.stop());
const { shell, node } = bed;

shell.env.POSTERN_NODE = node.origin;
const alice = await shell.json("postern id new alice", { POSTERN_OPERATOR_KEY: node.adminKey });
const asAlice = async (command: string) => {
  const { status, stdout, stderr } = await shell.operate("alice", command);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
};
const bob = await bed.provider();
await bob.run("peers.set", { aid: alice.aid, list: "trust" });
const host = { POSTERN_NODE: node.origin, POSTERN_TOKEN: bob.token, POSTERN_HOME: join(shell.dir, "host") };
const office = { POSTERN_OPERATOR_KEY: bob.ownerKey, POSTERN_HOME: join(shell.dir, "office") };
const listen = (...flags: string[]) =>
  bed.spawn(process.execPath, [join(ROOT, "bin/postern.js"), "listen", ...flags], host).says("Listening");

test("a host with only a token makes its key, and the operator publishes it", async () => {
  expect(await asAlice("seal enable")).toMatchObject({ published: true });
  const { key, published } = await shell.json("postern seal enable", host);
  expect(published).toBe(false);
  await shell.out(`postern --id ${bob.aid} seal enable --key ${key}`, office);
  expect(await asAlice(`seal pin ${bob.aid}`)).toEqual({ aid: bob.aid, key });
  const refused = await shell.run(`postern --id ${bob.aid} send ${alice.aid} --text Hi`, office);
  expect(refused.stderr).toMatch(/on another machine, so nothing was sent/);
});

test("the commands seal a task and its file, and the receipt verifies", async () => {
  shell.write("SECRET.txt", "SECRET in a file");
  const { id } = await asAlice(`delegate ${bob.aid} 'SECRET task' --file SECRET.txt`);
  expect((await shell.json("postern inbox", host)).inbox).toMatchObject([{ goal: "SECRET task" }]);
  expect(await shell.out(`postern blob get ${id} -o -`, host)).toBe("SECRET in a file");
  await shell.out(`postern end ${id} 'SECRET reply'`, host);
  expect((await asAlice(`task wait ${id}`)).status.message.parts).toEqual([{ text: "SECRET reply" }]);
  const verified = await shell.json(`POSTERN_SEAL=off postern task get ${id} | postern verify --receipt -`);
  expect(verified.covered).toEqual(["request", "result", "replies"]);
});

test("MCP over stdio opens and seals, and over HTTP says that it cannot", async () => {
  const { id } = await asAlice(`delegate ${bob.aid} 'SECRET for MCP'`);
  const args = [join(ROOT, "bin/postern.js"), "mcp"];
  const local = await Assistant.over(
    new StdioClientTransport({ command: process.execPath, args, env: host }),
  );
  const remote = await Assistant.over(TRANSPORTS.http(node, bob.token));
  expect(await remote.call("get_task", { task_id: id })).toMatchObject({
    advice: expect.stringContaining("It is sealed"),
    history: [{ parts: [{ text: SEALED_TEXT }] }],
  });
  expect(await remote.refusal("reply_task", { task_id: id, text: "Clear", state: "completed" })).toMatch(
    /takes no clear text/,
  );
  expect(await remote.refusal("send_message", { to: alice.aid, text: "SECRET" })).toMatch(/both seal/);
  expect((await local.call("get_task", { task_id: id })).history[0].parts).toEqual([
    { text: "SECRET for MCP" },
  ]);
  await local.call("reply_task", { task_id: id, text: "SECRET from MCP", state: "completed" });
  expect((await asAlice(`task wait ${id}`)).status.message.parts).toEqual([{ text: "SECRET from MCP" }]);
  await Promise.all([local.client.close(), remote.client.close()]);
});

test("listen hands its command the opened text, seals the reply, and turns clear text away", async () => {
  const listener = await listen("--exec", "cat >> events.jsonl; echo SECRET output");
  const { id } = await asAlice(`delegate ${bob.aid} 'SECRET event'`);
  const done = await asAlice(`task wait ${id}`);
  expect(done.metadata["anet.seal"]).toBe("sealed");
  expect(done.status.message.parts).toEqual([{ text: "SECRET output" }]);

  const clear = await shell.json(`postern delegate ${bob.aid} Forged --no-wait`, { POSTERN_SEAL: "off" });
  expect((await shell.run(`postern task wait ${clear.id}`)).stderr).toMatch(
    /rejected.*takes only sealed text/,
  );

  const session = await asAlice(`session invite ${bob.aid}`);
  await bob.run("session.accept", { id: session.id });
  await shell.out(
    `postern task wait ${session.id} --timeout 1s || postern message ${session.id} 'SECRET line'`,
  );
  await expect
    .poll(async () => (await asAlice(`task get ${session.id}`)).history.at(-1).parts, { timeout: 45_000 })
    .toEqual([{ text: "SECRET output" }]);

  const lines = readFileSync(join(shell.dir, "events.jsonl"), "utf8").trim().split("\n");
  expect(lines.map((line) => JSON.parse(line)).filter(({ type }) => type !== "notification")).toMatchObject([
    { text: "SECRET event", sealed: true, history: [{ role: "user", content: "SECRET event" }] },
    { text: "SECRET line", sealed: true, history: [{ role: "user", content: "SECRET line" }] },
  ]);
  await listener.stop();
  for (const { aid } of [alice, bob]) expect((await plunder(node, aid)).includes("SECRET")).toBe(false);
});

test("a pin outlives an owner rotation, and only its holder lifts it after a withdrawal", async () => {
  await asAlice("id rotate --owner");
  await asAlice(`send ${bob.aid} --text Rotated`);
  expect((await shell.json("postern inbox list --ack", host)).messages).toMatchObject([{ text: "Rotated" }]);

  await shell.out(`postern --id ${bob.aid} seal disable`, office);
  const refused = await shell.operate("alice", `send ${bob.aid} --text Secret`);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining(`seal forget ${bob.aid}`)]);
  await asAlice(`seal forget ${bob.aid}`);
  // Reading old sealed tasks must not bring the pin back.
  await asAlice("results");
  await asAlice(`send ${bob.aid} --text Clear`);
  expect((await bob.run("inbox.list", {})).messages).toMatchObject([{ text: "Clear" }]);
});
