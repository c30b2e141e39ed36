// What the tools that say something to another agent share.
import type { Request } from "../operations/index.ts";
import { randomId } from "../protocol/crypto.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { TaskRole } from "../protocol/task-state.ts";
import type { Run } from "./tool.ts";

const THE_OTHER_TOOL = {
  requester: "If the task was sent to you, answer it with reply_task.",
  provider: "If you started the task, continue it with send_message.",
};

/** A message whose answer was lost may have left, and only its id keeps a retry from being a second one. */
export async function withMessageId<Value>(
  given: string | undefined,
  send: (messageId: string) => Promise<Value>,
  field = "message_id",
): Promise<Value> {
  const messageId = given ?? randomId();
  try {
    return await send(messageId);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "unavailable")) throw error;
    const advice = `To retry without sending twice, repeat the call with the ${field} "${messageId}".`;
    throw new Refusal(error.code, `${advice} ${error.message}`);
  }
}

export const addMessage = (run: Run<"task.message">, message: Request<"task.message"> & { role: TaskRole }) =>
  withMessageId(message.message_id, (message_id) => run("task.message", { ...message, message_id })).catch(
    (error) => {
      if (!(error instanceof Refusal && error.code === "task_not_found")) throw error;
      throw new Refusal(
        error.code,
        `You are the ${message.role} of no such task. ${THE_OTHER_TOOL[message.role]}`,
      );
    },
  );
