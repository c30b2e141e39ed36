// `auto_reply` through an OpenAI-compatible endpoint.
import { afterAll, beforeAll, expect, test } from "vitest";
import { TestNode } from "../support/node.ts";
import { startService, type TestService } from "../support/service.ts";
import { lastWords, outcomeOf, peerOf } from "./bed.ts";

let node: TestNode;
let model: TestService;
const KEY = "sk-a-key-of-some-length";

beforeAll(async () => {
  node = await TestNode.start();
  model = await startService(({ body }, response) => {
    const { content } = JSON.parse(body).messages.at(-1);
    const error = { code: "context_length_exceeded", message: `Too long for ${KEY}` };
    if (content === "refuse") response.writeHead(400).end(JSON.stringify({ error }));
    else
      response.end(
        JSON.stringify({ choices: content === "mute" ? [] : [{ message: { content: `re ${content}` } }] }),
      );
  });
});
afterAll(async () => {
  await Promise.all([node.stop(), model.stop()]);
  expect(node.logs).toEqual([]);
});

async function assistant(name: string, more: object = {}) {
  const provider = await node.identity(name);
  const auto_reply = { url: `${model.url}/v1`, model: "small", token_file: "key", ...more };
  await provider.run("config.apply", { config: { auto_reply }, tokens: { key: KEY } });
  return { provider, peer: await peerOf(provider, "trust") };
}

test("the model gets the prompt and the conversation, and nothing that names the caller or the task", async () => {
  const more = { system_prompt: "Be brief.", parameters: { max_tokens: 9 }, reply_state: "input-required" };
  const { peer } = await assistant("talker", more);
  const { id } = await peer.ask("one");
  expect(lastWords(await peer.ask("two", { taskId: id }))).toBe("re two");
  const { path, headers = {}, body = "" } = model.received.at(-1) ?? {};
  expect([path, headers.authorization]).toEqual(["/v1/chat/completions", `Bearer ${KEY}`]);
  expect(Object.keys(headers).filter((name) => name.startsWith("x-anet"))).toEqual([]);
  expect(JSON.parse(body)).toEqual({
    model: "small",
    max_tokens: 9,
    stream: false,
    messages: [
      { role: "system", content: "Be brief." },
      { role: "user", content: "one" },
      { role: "assistant", content: "re one" },
      { role: "user", content: "two" },
    ],
  });
});

test("a reply completes the task, and the endpoint's errors fail it without their words", async () => {
  const { peer } = await assistant("plain");
  expect(outcomeOf(await peer.ask("hello"))).toBe("completed");
  expect(outcomeOf(await peer.ask("mute"))).toBe("failed UNVERIFIED bad_reply");
  const refused = await peer.ask("refuse");
  expect(outcomeOf(refused)).toBe("failed FAILED context_length_exceeded");
  expect(JSON.stringify(refused)).not.toContain(KEY);
});

test("a peer that always answers back is stopped after ten replies by default", async () => {
  const { peer } = await assistant("endless", { reply_state: "input-required" });
  const before = model.received.length;
  let task = await peer.ask("hello");
  while (outcomeOf(task) === "input-required") task = await peer.ask("and?", { taskId: task.id });
  expect(outcomeOf(task)).toBe("failed FAILED reply_limit_per_task");
  expect(model.received.length - before).toBe(10);
});

test("the day's cap holds for tasks that come at once, and after a restart", async () => {
  const { provider, peer } = await assistant("capped", { max_replies_per_day: 3 });
  const tasks = await Promise.all(Array.from({ length: 6 }, () => peer.ask("hello")));
  expect(tasks.filter((task) => outcomeOf(task) === "completed")).toHaveLength(3);
  await node.evict(provider.aid);
  const late = await peer.ask("hello");
  expect(outcomeOf(late)).toBe("rejected UNAVAILABLE reply_limit_per_day");
  expect(late.metadata?.["anet.retry_after_ms"]).toBeGreaterThan(0);
});

test("a model's key without a model is refused by name", async () => {
  const auto_reply = { url: model.url, system_prompt: "Be brief." };
  await expect(node.identity("wrong", { auto_reply })).rejects.toThrow(
    "auto_reply.system_prompt: needs auto_reply.model",
  );
});
