import * as z from "zod";
import { approvalOperations } from "../../operations/approvals.ts";
import { taskOperations } from "../../operations/tasks.ts";
import { addMessage } from "../messages.ts";
import { returnsTask, showRecent, taskId } from "../task-result.ts";
import { tool } from "../tool.ts";

const { text, parts, artifacts, state, usage, message_id } = taskOperations["task.message"].input.shape;
const { input, output } = approvalOperations["inbound.list"];

export const inboundTools = {
  reply_task: tool({
    title: "Answer a task",
    description:
      "Answer a task that another agent sent to you. Use `working` for progress and `input-required` to ask " +
      "a question; `completed`, `failed` and `rejected` end the task for good.",
    effect: "commits",
    operations: ["task.message"],
    input: z.strictObject({
      task_id: taskId,
      state: state.unwrap(),
      text,
      parts,
      artifacts,
      usage,
      message_id,
    }),
    ...returnsTask,
    call: async (run, { task_id, ...reply }) =>
      showRecent(await addMessage(run, { ...reply, id: task_id, role: "provider" })),
  }),

  inbound_pending: tool({
    title: "List tasks that wait for approval",
    description:
      "List the strangers' tasks that wait for the operator, without their content. " +
      "Only the operator lets one in: postern inbound approve ID",
    effect: "reads",
    operations: ["inbound.list"],
    input,
    output,
    call: (run) => run("inbound.list", {}),
  }),
};
