import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { replyIn } from "../../src/cli/listen/runtimes.ts";
import { Agent, stateOf, verifyTask } from "../../src/client/index.ts";
import { ROOT } from "../support/node.ts";
import { until } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { Bed, lastWords, outcomeOf, peerOf } from "./bed.ts";

let bed: Bed;
beforeAll(async () => {
  bed = await Bed.start();
});
afterAll(async () => {
  await bed.stop();
  expect(bed.node.logs).toEqual([]);
});

const inDir = (name: string) => join(bed.shell.dir, name);

test.each([
  ["\uFEFFplain\r\n", { text: "plain", state: "completed" }],
  ['{"state":"CA"}', { text: '{"state":"CA"}', state: "completed" }],
  ['{"content":"Which?","state":"input-required","usage":3}', { text: "Which?", state: "input-required" }],
  ['{"content":{"n":1}}', { parts: [{ data: { n: 1 } }], state: "completed" }],
  ["", { state: "completed" }],
])("the output %j is read as a reply", (output, reply) => expect(replyIn(output)).toEqual(reply));

describe.concurrent("a command", () => {
  test("gets the event on standard input alone, and only its output goes back", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "trust");
    const line = 'cat; echo "key=$POSTERN_OPERATOR_KEY$POSTERN_PASSPHRASE." >&2';
    const listener = await provider.asOperator("listen", "--exec", line).says("Listening");
    const text = "$(touch injected); `touch injected`";
    const task = await peer.ask(text, { messageId: "m1" });
    expect(JSON.parse(lastWords(task) ?? "")).toMatchObject({
      type: "task.message",
      to: provider.aid,
      from: peer.aid,
      trust: "trusted",
      task_id: task.id,
      message_id: "m1",
      text,
      history: [{ role: "user", content: text }],
    });
    expect(verifyTask(task).claims.iss).toBe(provider.aid);
    expect(existsSync(inDir("injected"))).toBe(false);
    await listener.says("key=.");
    expect(JSON.stringify(task)).not.toContain("key=");
  });

  test("is driven by no peer that is merely allowed, until it is trusted", async () => {
    const provider = await bed.provider();
    const [allowed, trusted] = [await peerOf(provider, "allow"), await peerOf(provider, "trust")];
    await provider.listen("--exec", "echo ran");
    const { id } = await allowed.send("first");
    expect(lastWords(await trusted.ask("second"))).toBe("ran");
    expect(stateOf(await provider.run("task.get", { id }))).toBe("submitted");
    await provider.run("peers.set", { aid: allowed.aid, list: "trust" });
    expect(lastWords(await allowed.settled(id))).toBe("ran");
    expect(await provider.asAgent("listen", "--exec", "true", "--from", "listed").exited).toBe(2);
  });

  test("that fails holds up no other task, and fails its own after three tries", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "trust");
    await provider.listen("--exec", "if grep -q poison; then echo try >> tries; exit 1; fi; echo fine");
    const { id } = await peer.send("poison");
    expect(lastWords(await peer.ask("next"))).toBe("fine");
    expect(outcomeOf(await peer.settled(id))).toBe("failed UNVERIFIED handler_failed");
    expect(readFileSync(inDir("tries"), "utf8")).toBe("try\n".repeat(3));
  });

  test("is ended with its children at its time limit, or when its output is too large", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "trust");
    const line = "if grep -q slow; then (sleep 3; touch survived) & wait; else yes; fi";
    await provider.listen("--exec", line, "--timeout", "2s");
    expect(outcomeOf(await peer.ask("slow"))).toBe("failed UNVERIFIED timeout");
    expect(outcomeOf(await peer.ask("endless"))).toBe("failed UNVERIFIED result_too_large");
    await new Promise((resolve) => setTimeout(resolve, 1500));
    expect(existsSync(inDir("survived"))).toBe(false);
  });

  test("is stopped by a cancel, but may finish when the listener is told to stop", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "trust");
    const line = "if grep -q stuck; then echo stuck >&2; sleep 600; fi; echo began >&2; sleep 0.5; echo done";
    const listener = await provider.listen("--exec", line);
    const stuck = await peer.send("stuck");
    await listener.says("stuck");
    await peer.agent.rpc("CancelTask", { id: stuck.id });
    expect(outcomeOf(await peer.settled(stuck.id))).toMatch(/^canceled UNVERIFIED/);
    const { id } = await peer.send("next");
    await listener.says("began");
    expect(await listener.stop("SIGTERM")).toBe(0);
    expect(lastWords(await peer.settled(id))).toBe("done");
  });

  test("in the coding assistant recipe gets the event, and not the token", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "trust");
    bed.shell.write("claude", '#!/bin/sh\necho "$1 token=$POSTERN_TOKEN. $(grep -c "Where is main")"', 0o700);
    await provider.listen("--exec", join(ROOT, "examples/coding-assistant.sh"));
    expect(lastWords(await peer.ask("Where is main?"))).toBe("--print token=. 1");
  });
});

describe.concurrent("a runtime", () => {
  test("that was down is woken once it is up, with its header, and the task stays open", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "allow");
    const socket = inDir("wake.sock");
    const flags = ["--wake-url", `unix://${socket}:/hook`, "--wake-header", "Authorization: Bearer s3"];
    const listener = await provider.listen("--runtime", "http", ...flags);
    const { id } = await peer.send("wake up");
    await listener.says("which is down");
    expect((await provider.status()).waiting).toBe(1);

    const seen: unknown[] = [];
    const runtime = createServer(({ url, headers }, response) => {
      seen.push([url, headers.authorization]);
      response.writeHead(204).end();
    }).listen(socket);
    await until(async () => (await provider.status()).waiting === 0);
    runtime.close();
    expect(seen).toEqual([["/hook", "Bearer s3"]]);
    expect(stateOf(await provider.run("task.get", { id }))).toBe("submitted");
  });

  test("that is a command is tried until it succeeds", async () => {
    const provider = await bed.provider();
    const peer = await peerOf(provider, "trust");
    await provider.listen("--runtime", "command", "--wake-exec", `tee -a woken | grep -q '"attempt":2'`);
    await peer.send("hello");
    await until(async () => (await provider.status()).waiting === 0);
    expect(readFileSync(inDir("woken"), "utf8").trim().split("\n")).toHaveLength(2);
  });

  test("sees no task that is held for approval, or that was answered by hand", async () => {
    const provider = await bed.provider({ inbound: { policy: "approve" } });
    const [stranger, peer] = [await peerOf(provider), await peerOf(provider, "allow")];
    const answered = await peer.send("answered");
    await provider.run("task.message", { id: answered.id, text: "Which?", state: "input-required" });
    const listener = await provider.listen("--runtime", "log");
    const held = await stranger.send("held");
    await peer.send("plain");
    await listener.says("plain");
    const texts = () => listener.stdout.match(/(?<="text":")\w+(?=","parts")/g);
    expect(texts()).toEqual(["plain"]);
    await provider.run("inbound.approve", { id: held.id });
    await listener.says("held");
    expect(texts()).toEqual(["plain", "held"]);
  });
});

test("--complete-url holds a conversation in order, and keeps anonymous callers' replies apart", async () => {
  const provider = await bed.provider({ inbound: { policy: "open" } });
  const model = await startService(({ body }, response) => {
    const { text } = JSON.parse(body);
    response.end(
      JSON.stringify({ content: `re ${text}`, state: text === "bye" ? undefined : "input-required" }),
    );
  });
  const peer = await peerOf(provider);
  const { id } = await peer.send("one");
  await peer.send("two", { taskId: id });
  await peer.send("bye", { taskId: id });
  await provider.listen("--complete-url", model.url, "--reply-header", "X-Key: k");
  await until(async () => stateOf(await peer.settled(id)) === "completed");
  const said = (await peer.settled(id)).history?.map(({ parts }) => parts[0]?.text);
  expect(said).toEqual(["one", "two", "bye", "re one", "re two", "re bye"]);
  expect(model.received[0]?.headers["x-key"]).toBe("k");

  for (const text of ["mine", "theirs"]) {
    const task = await new Agent(provider.url).send({ messageId: "1", role: "ROLE_USER", parts: [{ text }] });
    expect(lastWords(task)).toBe(`re ${text}`);
  }
  await model.stop();
});
