// The official JavaScript client, found through the card. Its values are turned to and from A2A's JSON.
import { randomUUID } from "node:crypto";
import * as sdk from "@a2a-js/sdk";
import {
  type Client,
  type ClientConfig,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { parseLegacyAgentCard } from "@a2a-js/sdk/compat/v0_3/client";
import type { Message, StreamEvent, Task } from "../../src/protocol/a2a.ts";
import type { JsonObject } from "../../src/protocol/json.ts";

export const BINDINGS = ["JSON-RPC", "HTTP+JSON", "0.3"] as const;
export type Binding = (typeof BINDINGS)[number];

export const say = (text: string, more: Partial<Message> = {}): Message => ({
  messageId: randomUUID(),
  role: "ROLE_USER",
  parts: [{ text }],
  ...more,
});

export const bearing = (token?: string): Record<string, string> =>
  token ? { Authorization: `Bearer ${token}` } : {};

/** The card as a client that knows only 0.3 sees it. */
async function legacyCard(url: string): Promise<sdk.AgentCard> {
  const response = await fetch(`${url}.well-known/agent-card.json`);
  const { supportedInterfaces: _, ...card } = (await response.json()) as JsonObject;
  return parseLegacyAgentCard(card);
}

async function* asJson(events: AsyncIterable<sdk.StreamResponse>) {
  for await (const event of events) yield sdk.StreamResponse.toJSON(event) as StreamEvent;
}

const taskJson = (task: sdk.Task) => sdk.Task.toJSON(task) as Task;

export class StockClient {
  readonly sdk: Client;

  private constructor(client: Client) {
    this.sdk = client;
  }

  static async connect(url: string, binding: Binding, token?: string, clientConfig?: ClientConfig) {
    const fetchImpl: typeof fetch = (input, init) =>
      fetch(input, { ...init, headers: { ...init?.headers, ...bearing(token) } });
    const transport =
      binding === "HTTP+JSON"
        ? new RestTransportFactory({ fetchImpl })
        : new JsonRpcTransportFactory({ fetchImpl, legacyCompat: { enabled: binding === "0.3" } });
    const card = await (binding === "0.3" ? legacyCard(url) : new DefaultAgentCardResolver().resolve(url));
    const factory = new ClientFactory({ transports: [transport], clientConfig });
    return new StockClient(await factory.createFromAgentCard(card));
  }

  async exchange(message: Message, configuration?: JsonObject): Promise<{ task?: Task; message?: Message }> {
    const answer = await this.sdk.sendMessage(sdk.SendMessageRequest.fromJSON({ message, configuration }));
    return "status" in answer
      ? { task: taskJson(answer) }
      : { message: sdk.Message.toJSON(answer) as Message };
  }

  async send(message: Message, configuration?: JsonObject): Promise<Task> {
    const { task } = await this.exchange(message, configuration);
    if (!task) throw new Error("The agent answered with a bare message.");
    return task;
  }

  /** Sends without waiting for an answer. */
  start(message: Message, configuration?: JsonObject): Promise<Task> {
    return this.send(message, { returnImmediately: true, ...configuration });
  }

  stream(message: Message) {
    return asJson(this.sdk.sendMessageStream(sdk.SendMessageRequest.fromJSON({ message })));
  }

  subscribe(id: string) {
    return asJson(this.sdk.resubscribeTask({ id, tenant: "" }));
  }

  async get(id: string, historyLength?: number): Promise<Task> {
    return taskJson(await this.sdk.getTask({ id, historyLength, tenant: "" }));
  }

  async cancel(id: string): Promise<Task> {
    return taskJson(await this.sdk.cancelTask(sdk.CancelTaskRequest.fromJSON({ id })));
  }

  async list(request: JsonObject = {}) {
    const page = await this.sdk.listTasks(sdk.ListTasksRequest.fromJSON(request));
    return { ...page, tasks: page.tasks.map(taskJson) };
  }

  addPush(config: JsonObject) {
    return this.sdk.createTaskPushNotificationConfig(sdk.TaskPushNotificationConfig.fromJSON(config));
  }

  getPush(taskId: string, id: string) {
    return this.sdk.getTaskPushNotificationConfig({ taskId, id, tenant: "" });
  }

  async listPushes(taskId: string) {
    const request = sdk.ListTaskPushNotificationConfigsRequest.fromJSON({ taskId });
    return (await this.sdk.listTaskPushNotificationConfig(request)).configs;
  }

  deletePush(taskId: string, id: string) {
    return this.sdk.deleteTaskPushNotificationConfig({ taskId, id, tenant: "" });
  }
}

/** An event in a few words, such as `status WORKING: Reading` or `artifact: one`. */
export function describeEvent(event: StreamEvent | undefined): string {
  if (!event) return "end";
  if ("artifactUpdate" in event) return `artifact: ${event.artifactUpdate.artifact.parts[0]?.text}`;
  const { state, message } = ("task" in event ? event.task : event.statusUpdate).status;
  const words = `${"task" in event ? "task" : "status"} ${state.replace("TASK_STATE_", "")}`;
  return message ? `${words}: ${message.parts[0]?.text}` : words;
}

export const nextEvent = async (events: AsyncGenerator<StreamEvent>): Promise<string> =>
  describeEvent((await events.next()).value);

export const remainingEvents = (events: AsyncIterable<StreamEvent>): Promise<string[]> =>
  Array.fromAsync(events, describeEvent);

/** One JSON-RPC request as written, for what no client would send. */
export async function rawRpc(url: string, method: string, params: unknown, headers = {}) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
  });
  const body = (await response.json()) as { result?: JsonObject; error?: { code: number; message: string } };
  return { ...body, status: response.status, headers: response.headers };
}
