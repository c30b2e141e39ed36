// The same job on the official SDK: post the arguments to the service, and complete the task with its reply.
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import { AgentEvent, type AgentExecutor, DefaultRequestHandler, type TaskStore } from "@a2a-js/sdk/server";
import { resultArtifact } from "../../../src/protocol/capability-call.ts";

export const SCHEMA = "CREATE TABLE IF NOT EXISTS tasks (id TEXT PRIMARY KEY, task TEXT NOT NULL)";
export const SAVE = "INSERT INTO tasks VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET task = excluded.task";
export const LOAD = "SELECT task FROM tasks WHERE id = ?";

interface Table {
  save(id: string, task: string): unknown;
  load(id: string): unknown;
}

export function sdkAgent(echoUrl: string, table: Table): DefaultRequestHandler {
  const store: TaskStore = {
    save: async (task) => void table.save(task.id, JSON.stringify(Task.toJSON(task))),
    load: async (id) => {
      const stored = table.load(id);
      return typeof stored === "string" ? Task.fromJSON(JSON.parse(stored)) : undefined;
    },
    list: () => Promise.reject(new Error("The benchmark lists no tasks.")),
  };
  const executor: AgentExecutor = {
    async execute({ taskId, contextId, userMessage }, bus) {
      const task = Task.fromJSON({ id: taskId, contextId, status: { state: "TASK_STATE_WORKING" } });
      bus.publish(AgentEvent.task({ ...task, history: [userMessage] }));
      const body = JSON.stringify(userMessage.parts[0]?.content?.value.args);
      const response = await fetch(echoUrl, {
        method: "POST",
        headers: { "content-type": "application/json" },
        body,
      });
      const artifact = resultArtifact(await response.text());
      bus.publish(
        AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })),
      );
      const status = { state: "TASK_STATE_COMPLETED" };
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
      bus.finished();
    },
    cancelTask: () => Promise.reject(new Error("The benchmark cancels no task.")),
  };
  const supportedInterfaces = [
    { url: "http://127.0.0.1/", protocolBinding: "JSONRPC", protocolVersion: "1.0" },
  ];
  return new DefaultRequestHandler(
    AgentCard.fromJSON({ name: "peer", capabilities: {}, supportedInterfaces }),
    store,
    executor,
  );
}
