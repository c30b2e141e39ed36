// A2A's methods, once. Each binding and version only translates to and from these.
import type { OperationName } from "../../operations/index.ts";
import type { A2aVersion, SendResponse, StreamEvent, Task } from "../../protocol/a2a.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { isSettled, isTerminal, type State, stateOf } from "../../protocol/task-state.ts";
import { execute } from "../execute.ts";
import type { Session } from "../request.ts";
import { watchTask } from "../watch.ts";

/** A stream that has been accepted. It follows its task until the signal says that the client has left. */
export type EventStream<Event = StreamEvent> = (signal: AbortSignal) => AsyncIterable<Event>;

type Method<Answer> = (session: Session, params: JsonObject, version: A2aVersion) => Promise<Answer>;

const plain =
  (operation: OperationName): Method<unknown> =>
  (session, params, version) =>
    execute(session, operation, { ...params, version });

const sendMessage: Method<SendResponse> = async (session, params, version) => {
  const task = await execute(session, "a2a.send", { ...params, version });
  const { message } = task.status;
  const blocking = !(isObject(params.configuration) && params.configuration.returnImmediately);
  // A bare message stands in for the task only where the task is nothing but that exchange.
  const opens = isObject(params.message) && !params.message.taskId;
  const isBare = task.metadata?.["anet.bare_message"] && opens && !task.artifacts;
  return isBare && blocking && message ? { message } : { task };
};

function follow(session: Session, task: Task, closesAt: (state: State) => boolean): EventStream {
  return async function* (signal) {
    yield { task };
    if (closesAt(stateOf(task))) return;
    for await (const { events } of watchTask(session, task, signal)) {
      for (const event of events) {
        yield event;
        if ("statusUpdate" in event && closesAt(stateOf(event.statusUpdate))) return;
      }
    }
  };
}

export const STREAMING_METHODS = {
  async SendStreamingMessage(session, { configuration = {}, ...params }, version) {
    const atOnce = isObject(configuration) ? { ...configuration, returnImmediately: true } : configuration;
    return follow(
      session,
      await execute(session, "a2a.send", { ...params, configuration: atOnce, version }),
      isSettled,
    );
  },
  async SubscribeToTask(session, { id }) {
    const task = await execute(session, "a2a.get", { id });
    if (isTerminal(stateOf(task)))
      throw new Refusal("task_ended", "The task has ended, so it has no more updates.");
    return follow(session, task, isTerminal);
  },
} satisfies Record<string, Method<EventStream>>;

export const METHODS = {
  ...STREAMING_METHODS,
  SendMessage: sendMessage,
  GetTask: plain("a2a.get"),
  ListTasks: plain("a2a.list"),
  CancelTask: plain("a2a.cancel"),
  GetExtendedAgentCard: plain("a2a.card"),
  CreateTaskPushNotificationConfig: plain("a2a.push.create"),
  GetTaskPushNotificationConfig: plain("a2a.push.get"),
  ListTaskPushNotificationConfigs: plain("a2a.push.list"),
  DeleteTaskPushNotificationConfig: plain("a2a.push.delete"),
} satisfies Record<string, Method<unknown>>;

export type MethodName = keyof typeof METHODS;

export const isMethod = (name: string): name is MethodName => Object.hasOwn(METHODS, name);

export const isStream = (answer: unknown): answer is EventStream<unknown> => typeof answer === "function";
