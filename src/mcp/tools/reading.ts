import * as z from "zod";
import { pageSize } from "../../operations/declare.ts";
import { taskKey, taskOperations } from "../../operations/tasks.ts";
import { jsonObject, type Task, textOf } from "../../protocol/a2a.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import {
  piecesOfTask,
  RECENT_MESSAGES,
  returnsTask,
  showTask,
  taskId,
  timeoutSeconds,
} from "../task-result.ts";
import { tool } from "../tool.ts";

const PREVIEW_LENGTH = 200;

const { "task.get": get, "task.wait": wait, "task.list": list } = taskOperations;
const { capability, history: _history, ...filters } = list.input.shape;

const summaryOf = ({ id, contextId, status, history, metadata = {} }: Task) => ({
  id,
  contextId,
  state: status.state,
  updated_at: status.timestamp,
  role: metadata["anet.role"],
  peer: metadata["anet.peer_aid"],
  skill: metadata["anet.skill"],
  effect_status: metadata["anet.effect_status"],
  preview:
    textOf(history?.at(-1)?.parts ?? [])
      .slice(0, PREVIEW_LENGTH)
      .toWellFormed() || undefined,
});

export const readingTools = {
  wait_task: tool({
    title: "Wait for a task",
    description:
      "Wait until a task ends or needs input. If time runs out it returns the task as it stands: call again. " +
      "Without a task_id, wait for the next task sent to you that needs an answer.",
    effect: "reads",
    operations: ["task.wait", "inbound.next"],
    input: z.strictObject({
      task_id: taskId.optional(),
      role: taskKey.role,
      after_seq: wait.input.shape.after_seq.describe(
        "The anet.state_seq that you last saw, to wake on any change, progress included",
      ),
      cursor: z.int().min(0).optional().describe("Without a task_id: the `cursor` that the last wait gave"),
      timeout_seconds: timeoutSeconds,
    }),
    ...returnsTask,
    async call(run, { task_id, role, after_seq, cursor, timeout_seconds }) {
      const waiting = { history: RECENT_MESSAGES, wait_ms: timeout_seconds * SECOND_MS };
      if (task_id) return showTask(await run("task.wait", { id: task_id, role, after_seq, ...waiting }));
      if (after_seq !== undefined) throw new Refusal("bad_request", "after_seq needs a task_id.");
      const { task, ...next } = await run("inbound.next", { after: cursor, ...waiting });
      const advice = "No task came in time. To go on waiting, call wait_task with this cursor.";
      return { ...(task ? showTask(task) : { advice }), ...next };
    },
  }),

  get_task: tool({
    title: "Read a task",
    description: "Read one task as it stands, with its messages and artifacts.",
    effect: "reads",
    operations: ["task.get"],
    input: z.strictObject({
      task_id: taskId,
      role: taskKey.role,
      history: get.input.shape.history,
      own_messages: z.boolean().default(true).describe("Include the messages that this identity sent"),
    }),
    ...returnsTask,
    call: async (run, { task_id, own_messages, ...view }) =>
      showTask(await run("task.get", { id: task_id, ...view }), own_messages),
    pieces: (shown, { history, own_messages }) => piecesOfTask(shown, { history, own_messages }),
  }),

  list_tasks: tool({
    title: "List tasks",
    description:
      "List tasks in brief, newest first: those you sent (role requester) and those sent to you (role provider).",
    effect: "reads",
    operations: ["task.list"],
    untrusted: "each `preview`, and the skills and context ids of tasks sent to you",
    input: z.strictObject({ ...filters, skill: capability, limit: pageSize(20, 100) }),
    output: list.output.extend({ tasks: z.array(jsonObject) }),
    async call(run, { skill, ...filter }) {
      const { tasks, next } = await run("task.list", { ...filter, capability: skill, history: 1 });
      return { tasks: tasks.map(summaryOf), next };
    },
  }),
};
