// A2A 0.3 over JSON-RPC. The SDK's handler translates both ways; the work is done by the 1.0 methods.
import {
  AgentCard,
  CancelTaskRequest,
  DeleteTaskPushNotificationConfigRequest,
  GetTaskPushNotificationConfigRequest,
  GetTaskRequest,
  ListTaskPushNotificationConfigsRequest,
  ListTaskPushNotificationConfigsResponse,
  Message,
  SendMessageRequest,
  StreamResponse,
  SubscribeToTaskRequest,
  Task,
  TaskPushNotificationConfig,
} from "@a2a-js/sdk";
import { LegacyJsonRpcTransportHandler } from "@a2a-js/sdk/compat/v0_3/server";
import type { A2ARequestHandler, ServerCallContext } from "@a2a-js/sdk/server";
import { normalize } from "../../protocol/a2a.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Session } from "../request.ts";
import { type EventStream, METHODS, type MethodName, type STREAMING_METHODS } from "./methods.ts";

const INTERRUPTED = ["input-required", "auth-required"];

/** The SDK would pass on the text of whatever is thrown through it, so `faults` keeps the originals. */
function adapter(session: Session, faults: unknown[], signal: AbortSignal): A2ARequestHandler {
  const run = <Name extends MethodName>(method: Name, params: unknown) =>
    METHODS[method](session, normalize(params) as JsonObject, "0.3").catch((error) => {
      faults.push(error);
      throw error;
    }) as ReturnType<(typeof METHODS)[Name]>;
  async function* stream(method: keyof typeof STREAMING_METHODS, params: unknown) {
    for await (const event of (await run(method, params))(signal)) yield StreamResponse.fromJSON(event);
  }
  return {
    getAgentCard: async () => AgentCard.fromJSON({ capabilities: { streaming: true } }),
    getAuthenticatedExtendedAgentCard: () => run("GetExtendedAgentCard", {}).then(AgentCard.fromJSON),
    sendMessage: async (params) => {
      const answer = await run("SendMessage", SendMessageRequest.toJSON(params));
      return "task" in answer ? Task.fromJSON(answer.task) : Message.fromJSON(answer.message);
    },
    sendMessageStream: (params) => stream("SendStreamingMessage", SendMessageRequest.toJSON(params)),
    resubscribe: (params) => stream("SubscribeToTask", SubscribeToTaskRequest.toJSON(params)),
    getTask: (params) => run("GetTask", GetTaskRequest.toJSON(params)).then(Task.fromJSON),
    cancelTask: (params) => run("CancelTask", CancelTaskRequest.toJSON(params)).then(Task.fromJSON),
    createTaskPushNotificationConfig: (params) =>
      run("CreateTaskPushNotificationConfig", TaskPushNotificationConfig.toJSON(params)).then(
        TaskPushNotificationConfig.fromJSON,
      ),
    getTaskPushNotificationConfig: (params) =>
      run("GetTaskPushNotificationConfig", GetTaskPushNotificationConfigRequest.toJSON(params)).then(
        TaskPushNotificationConfig.fromJSON,
      ),
    listTaskPushNotificationConfigs: (params) =>
      run("ListTaskPushNotificationConfigs", ListTaskPushNotificationConfigsRequest.toJSON(params)).then(
        ListTaskPushNotificationConfigsResponse.fromJSON,
      ),
    deleteTaskPushNotificationConfig: async (params) => {
      await run("DeleteTaskPushNotificationConfig", DeleteTaskPushNotificationConfigRequest.toJSON(params));
    },
    listTasks: () => Promise.reject(new Refusal("unsupported", "A2A 0.3 cannot list tasks over JSON-RPC.")),
  };
}

/** A 0.3 client stops reading at `final`, which the SDK sets only for terminal states. */
function markFinal(event: unknown, method: string): unknown {
  const closes = method === "message/stream" && isObject(event) && event.kind === "status-update";
  return closes && isObject(event.status) && INTERRUPTED.includes(String(event.status.state))
    ? { ...event, final: true }
    : event;
}

/** The result of a 0.3 method, or its stream. */
export async function callLegacy(session: Session, method: string, given: JsonObject): Promise<unknown> {
  // A send blocks unless it says otherwise; the SDK would take any configuration to mean that it does not.
  const params = isObject(given.configuration)
    ? { ...given, configuration: { blocking: true, ...given.configuration } }
    : given;
  const faults: unknown[] = [];
  const left = new AbortController();
  const fault = () =>
    faults[0] ?? new Refusal("bad_request", `The params are not those of A2A 0.3's ${method}.`);

  const handler = new LegacyJsonRpcTransportHandler(adapter(session, faults, left.signal));
  const answer = await handler.handle({ jsonrpc: "2.0", id: 0, method, params }, {} as ServerCallContext);
  if (!(Symbol.asyncIterator in answer)) {
    if (answer.error) throw fault();
    return answer.result;
  }
  // The first event is awaited here, so that a refusal is an error response and not a broken stream.
  const first = await answer.next().catch(() => Promise.reject(fault()));
  return async function* (signal) {
    signal.addEventListener("abort", () => left.abort());
    if (!first.done) yield first.value.result;
    for await (const { result } of answer) yield markFinal(result, method);
  } satisfies EventStream<unknown>;
}
