import * as z from "zod";
import { taskKey, taskOperations } from "../../operations/tasks.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { content } from "../../protocol/reply.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { addMessage, withMessageId } from "../messages.ts";
import { returnsTask, showRecent, taskId, timeoutSeconds } from "../task-result.ts";
import { tool } from "../tool.ts";

const { to, capability, args, message_id, context_id } = taskOperations["task.delegate"].input.shape;

export const sendingTools = {
  send_message: tool({
    title: "Send a task",
    description:
      "Start a task with an agent (`to`), as text or as a call of one of its skills, or continue a task " +
      "that you started (`task_id`). Returns the task; if it is not finished, call wait_task. " +
      "The node pays a price by itself if it is within the operator's auto_max.",
    effect: "adds",
    operations: ["task.delegate", "task.message"],
    input: z.strictObject({
      to: to.optional(),
      task_id: taskId.optional(),
      ...content,
      skill: capability.describe("A skill id from the agent's card; give `args` with it, and no text"),
      args,
      message_id: message_id.describe("Makes a retry safe. Use a fresh random id for each new message"),
      context_id: context_id.describe(
        "An earlier task's `contextId`, to keep a new task in that conversation",
      ),
      timeout_seconds: timeoutSeconds,
    }),
    ...returnsTask,
    async call(run, { to, task_id, skill, args, context_id, timeout_seconds, ...message }) {
      if (task_id && !to && !skill && !args)
        return showRecent(await addMessage(run, { ...message, id: task_id, role: "requester" }));
      if (!to || task_id)
        throw new Refusal(
          "bad_request",
          "Give `to` to start a task, or `task_id` and text to continue one; not both.",
        );
      const request = {
        ...message,
        to,
        capability: skill,
        args,
        context_id,
        wait_ms: timeout_seconds * SECOND_MS,
      };
      return showRecent(
        await withMessageId(message.message_id, (message_id) =>
          run("task.delegate", { ...request, message_id }),
        ),
      );
    },
  }),

  cancel_task: tool({
    title: "Cancel a task",
    description: "Ask the other side to stop a task that you sent, or cancel one that was sent to you.",
    effect: "commits",
    operations: ["task.cancel"],
    input: z.strictObject({ task_id: taskId, role: taskKey.role }),
    ...returnsTask,
    call: async (run, { task_id, role }) => showRecent(await run("task.cancel", { id: task_id, role })),
  }),
};
