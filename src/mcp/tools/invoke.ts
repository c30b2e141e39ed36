import * as z from "zod";
import { invocationFields } from "../../operations/invoke.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { withMessageId } from "../messages.ts";
import { returnsTask, showRecent, timeoutSeconds } from "../task-result.ts";
import { tool } from "../tool.ts";

export const invokeTools = {
  invoke: tool({
    title: "Have the best agent do a task",
    description:
      "Give a task to the best agent that serves a skill (`slot`; text.reply for text), to one agent (`to`), " +
      "or to that one first. It pays up to `max_credits` within the operator's limits, and tries another " +
      "agent only if the task certainly did not run. If the task is not finished, call wait_task.",
    effect: "commits",
    operations: ["invoke.run"],
    input: z.strictObject({ ...invocationFields, timeout_seconds: timeoutSeconds }),
    ...returnsTask,
    call: async (run, { timeout_seconds, ...request }) =>
      showRecent(
        await withMessageId(request.message_id, (message_id) =>
          run("invoke.run", { ...request, message_id, wait_ms: timeout_seconds * SECOND_MS }),
        ),
      ),
  }),
};
