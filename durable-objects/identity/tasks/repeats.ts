import type { Message } from "../../../src/protocol/a2a.ts";
import { requestCommitment } from "../../../src/protocol/receipt.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Identity } from "../context.ts";
import type { StoredTask } from "./task-table.ts";

export const messageIdReused = ({ messageId }: Pick<Message, "messageId">): Refusal =>
  new Refusal(
    "message_id_reused",
    `message_id_reused: "${messageId}" was sent before with other content; use a new id.`,
  );

/** A retry gets its task back. Once the content is deleted, nothing is left to tell it from a reuse. */
export function checkSameRequest(identity: Identity, task: StoredTask, message: Message): void {
  const salt = identity.content.of(task).salts?.[task.role === "provider" ? "request" : "sent"];
  if (salt && requestCommitment(salt, message) !== task.notes.request) throw messageIdReused(message);
}
