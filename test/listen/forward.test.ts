// `listen --forward` in front of a server built on the official SDK.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { agentCardHandler, jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { stateOf } from "../../src/client/index.ts";
import { randomId } from "../../src/protocol/crypto.ts";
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

async function startAgent(streaming: boolean) {
  const gate = Promise.withResolvers<void>();
  const canceled: string[] = [];
  const executor: AgentExecutor = {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      const ids = { taskId, contextId };
      const words = (text: string) => ({
        messageId: randomId(),
        role: "ROLE_AGENT",
        parts: [{ text }],
        contextId,
      });
      const status = (state: string, text: string) =>
        bus.publish(
          AgentEvent.statusUpdate(
            TaskStatusUpdateEvent.fromJSON({ ...ids, status: { state, message: words(text) } }),
          ),
        );
      const chunk = (text: string, append: boolean) => {
        const artifact = { artifactId: "story", parts: [{ text }] };
        bus.publish(
          AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact, append })),
        );
      };
      const text = userMessage.parts[0]?.content?.value;
      if (text === "context") bus.publish(AgentEvent.message(Message.fromJSON(words(contextId))));
      else {
        const opened = Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } });
        bus.publish(AgentEvent.task(task ?? opened));
        if (text === "ask") status("TASK_STATE_INPUT_REQUIRED", "About what?");
        else if (text === "garble") status("TASK_STATE_COMPLETED", "half a pair: \ud83d");
        else {
          chunk("Once", false);
          await gate.promise;
          chunk(` upon ${text}`, true);
          status("TASK_STATE_COMPLETED", task ? "Continued." : "Told.");
        }
      }
      bus.finished();
    },
    cancelTask: async (taskId) => void canceled.push(taskId),
  };
  // The card names an address that the server is not at.
  const supportedInterfaces = [
    { url: "http://127.0.0.1:1/rpc", protocolBinding: "JSONRPC", protocolVersion: "1.0" },
  ];
  const card = AgentCard.fromJSON({ name: "teller", capabilities: { streaming }, supportedInterfaces });
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  const server = express()
    .use("/.well-known/agent-card.json", agentCardHandler({ agentCardProvider: requestHandler }))
    .use("/rpc", jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
    .listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());

  const provider = await bed.provider();
  const listen = () =>
    provider.listen("--forward", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  const story = async (id: string) =>
    (await provider.run("task.get", { id })).artifacts?.[0]?.parts.map(({ text }) => text).join("");
  return { provider, peer: await peerOf(provider, "allow"), listen, story, open: gate.resolve, canceled };
}

test("a stream's chunks arrive as they are made, and none is lost or doubled when the node restarts", async () => {
  const { peer, listen, story, open } = await startAgent(true);
  const listener = await listen();
  const { id } = await peer.send("a time");
  await until(async () => (await story(id)) === "Once");
  await bed.node.kill();
  await listener.says("No connection");
  open();
  await bed.node.resume();
  expect(lastWords(await peer.settled(id))).toBe("Told.");
  expect(await story(id)).toBe("Once upon a time");
});

test.each([true, false])(
  "a follow-up finds the server's task after a restart (streaming: %s)",
  async (streaming) => {
    const { peer, listen, story, open } = await startAgent(streaming);
    open();
    const listener = await listen();
    const asked = await peer.ask("ask");
    expect([stateOf(asked), lastWords(asked)]).toEqual(["input-required", "About what?"]);
    await listener.stop();
    await listen();
    expect(lastWords(await peer.ask("a hill", { taskId: asked.id }))).toBe("Continued.");
    expect(await story(asked.id)).toBe("Once upon a hill");
  },
);

test("a sender keeps its context at the server, and cannot enter another's", async () => {
  const { provider, peer, listen } = await startAgent(true);
  await listen();
  const contexts = [];
  for (const sender of [peer, peer, await peerOf(provider, "allow")])
    contexts.push(lastWords(await sender.ask("context", { contextId: "shared" })));
  expect(contexts[1]).toBe(contexts[0]);
  expect(contexts[2]).not.toBe(contexts[0]);
});

test("a reply that the node could not take fails its task, and not the listener", async () => {
  const { peer, listen } = await startAgent(true);
  await listen();
  expect(outcomeOf(await peer.ask("garble"))).toBe("failed UNVERIFIED bad_reply");
  expect(lastWords(await peer.ask("ask"))).toBe("About what?");
});

test("a cancel is passed on to the server", async () => {
  const { peer, listen, story, canceled } = await startAgent(true);
  await listen();
  const { id } = await peer.send("a time");
  await until(() => story(id));
  await peer.agent.rpc("CancelTask", { id });
  await until(() => canceled.length);
  expect(canceled).toHaveLength(1);
});

test.each([true, false])(
  "a server that speaks only 0.3 asks and answers (streaming: %s)",
  async (streaming) => {
    const card = {
      name: "old",
      protocolVersion: "0.3.0",
      url: "http://127.0.0.1:1/rpc",
      capabilities: { streaming },
    };
    const methods = new Set<string>();
    let answered: string | undefined;
    const server = await startService(({ body }, response) => {
      const json = (value: object) =>
        response.setHeader("content-type", "application/json").end(JSON.stringify(value));
      if (!body)
        return json({
          ...card,
          description: "",
          version: "1",
          skills: [],
          defaultInputModes: [],
          defaultOutputModes: [],
        });
      const { id, method, params } = JSON.parse(body);
      const { taskId, parts } = params.message ?? {};
      if (parts) answered = taskId === "t1" ? `${parts[0].kind}: ${parts[0].text}` : undefined;
      const message = {
        kind: "message",
        messageId: `m-${answered}`,
        role: "agent",
        parts: [{ kind: "text", text: answered ?? "About what?" }],
      };
      const status = { state: answered ? "completed" : "input-required", message };
      const result = { kind: "task", id: "t1", contextId: "c1", status };
      methods.add(method);
      if (method !== "message/stream") return json({ jsonrpc: "2.0", id, result });
      const update = { kind: "status-update", taskId: "t1", contextId: "c1", status, final: true };
      response.setHeader("content-type", "text/event-stream");
      return response.end(`data: ${JSON.stringify({ jsonrpc: "2.0", id, result: update })}\n\n`);
    });
    onTestFinished(() => server.stop());
    const provider = await bed.provider();
    const peer = await peerOf(provider, "allow");
    await provider.listen("--forward", new URL(server.url).origin);
    const asked = await peer.ask("a story");
    expect([stateOf(asked), lastWords(asked)]).toEqual(["input-required", "About what?"]);
    const told = await peer.ask("a hill", { taskId: asked.id });
    expect([stateOf(told), lastWords(told)]).toEqual(["completed", "text: a hill"]);
    expect(methods).toContain(streaming ? "message/stream" : "message/send");
  },
);
