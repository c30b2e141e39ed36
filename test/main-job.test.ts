import { afterAll, beforeAll, expect, test } from "vitest";
import { Agent, barePeer, newPrivateKey, observedState, stateOf, verifyTask } from "../src/client/index.ts";
import { type TestIdentity, TestNode } from "./support/node.ts";
import { serving, startService, type TestService } from "./support/service.ts";

let node: TestNode;
let service: TestService;
let provider: TestIdentity;
let requester: TestIdentity;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService()]);
  provider = await node.identity("provider", serving("text.echo", service.url));
  requester = await node.identity("requester");
});

afterAll(async () => {
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

test("a bare-key peer's call reaches the service under its AID and returns with a receipt", async () => {
  const peer = barePeer(newPrivateKey());
  const task = await new Agent(provider.url, peer.credentials).call("text.echo", { text: "hello" });
  expect(observedState(task)).toBe('{"text":"hello"}');
  expect(service.received.at(-1)?.headers).toMatchObject({
    "x-anet-caller": peer.aid,
    "x-anet-call": task.id,
  });
  expect(verifyTask(task)).toMatchObject({
    claims: { iss: provider.aid, sub: peer.aid },
    covered: ["request", "result"],
  });
});

test("another identity's call has one id on both sides, and its receipt is checked", async () => {
  const task = await requester.run("task.delegate", {
    to: provider.aid,
    capability: "text.echo",
    args: { n: 1 },
  });
  expect(task.metadata).toMatchObject({ "anet.effect_status": "OK", "anet.receipt_verified": "verified" });
  expect(observedState(await provider.run("task.get", { id: task.id }))).toBe('{"n":1}');
});

test.each(["the same node", "another node"])("listed peers exchange text on %s", async (where) => {
  const other = where === "the same node" ? undefined : await TestNode.start();
  const colleague = await (other ?? node).identity("colleague");
  const refused = await colleague.run("task.delegate", { to: provider.url, text: "Hello?" });
  expect(refused.metadata?.["anet.reason"]).toBe("not_accepting");

  await provider.run("peers.set", { aid: colleague.aid, list: "allow" });
  const { id } = await colleague.run("task.delegate", { to: provider.url, text: "Summarise this." });
  await provider.run("task.message", { id, text: "Which part?", state: "input-required" });
  expect(stateOf(await colleague.run("task.wait", { id }))).toBe("input-required");
  await colleague.run("task.message", { id, text: "All of it." });
  await expect.poll(async () => stateOf(await provider.run("task.get", { id }))).toBe("working");
  await provider.run("task.message", { id, text: "Done.", state: "completed" });

  const ended = await colleague.run("task.wait", { id });
  expect(ended.history?.map(({ parts }) => parts[0]?.text)).toEqual([
    "Summarise this.",
    "Which part?",
    "All of it.",
    "Done.",
  ]);
  expect(ended.metadata?.["anet.receipt_verified"]).toBe("verified");
  await other?.stop();
});
