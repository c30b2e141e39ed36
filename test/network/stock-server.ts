// A third party: the official SDK's server, speaking one version of A2A only.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { AgentCard, Message, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, InMemoryTaskStore } from "@a2a-js/sdk/server";
import { jsonRpcHandler, UserBuilder } from "@a2a-js/sdk/server/express";
import express from "express";
import type { A2aVersion } from "../../src/protocol/a2a.ts";

const said = (text: string) => ({ messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text }] });

/** Answers "ping" with a bare message. To anything else it asks for a name, and then greets it. */
const executor: AgentExecutor = {
  async execute({ taskId, contextId, userMessage, task }, bus) {
    const text = userMessage.parts[0]?.content?.value;
    const report = (state: string, message?: unknown) =>
      bus.publish(
        AgentEvent.statusUpdate(
          TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status: { state, message } }),
        ),
      );
    if (text === "ping") {
      bus.publish(AgentEvent.message(Message.fromJSON(said("pong"))));
      return bus.finished();
    }
    const opened = Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } });
    bus.publish(AgentEvent.task(task ?? { ...opened, history: [userMessage] }));
    // The answer to SendMessage leaves first, so the requester has to come back for the rest.
    await new Promise((resolve) => setTimeout(resolve, 30));
    if (!task) return report("TASK_STATE_INPUT_REQUIRED", said("Your name?"));
    const artifact = { artifactId: "greeting", parts: [{ text: `Hello, ${text}.` }] };
    bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })));
    report("TASK_STATE_COMPLETED");
    bus.finished();
  },
  async cancelTask(taskId, bus) {
    const status = { state: "TASK_STATE_CANCELED" };
    bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, status })));
    bus.finished();
  },
};

export async function startStockServer(version: A2aVersion, token?: string) {
  const app = express();
  const server = app.listen(0, "127.0.0.1");
  server.keepAliveTimeout = 0;
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const modes = ["text/plain"];
  const about = {
    name: "stock",
    description: "A stock agent.",
    version: "1",
    capabilities: {},
    skills: [],
    defaultInputModes: modes,
    defaultOutputModes: modes,
  };
  const supportedInterfaces = [{ url: `${url}rpc`, protocolBinding: "JSONRPC", protocolVersion: version }];
  const card = { ...about, supportedInterfaces };
  const legacyCard = { ...about, protocolVersion: "0.3.0", url: `${url}rpc`, preferredTransport: "JSONRPC" };
  const methods: string[] = [];
  app.get(
    "/.well-known/agent-card.json",
    (_, response) => void response.json(version === "1.0" ? card : legacyCard),
  );
  app.use(
    "/rpc",
    express.json(),
    (request, response, next) => {
      if (token && request.headers.authorization !== `Bearer ${token}`) return void response.sendStatus(401);
      methods.push(request.body.method);
      next();
    },
    jsonRpcHandler({
      requestHandler: new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), executor),
      userBuilder: UserBuilder.noAuthentication,
      legacyCompat: { enabled: version === "0.3" },
    }),
  );
  const stop = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  return { url, methods, stop };
}
