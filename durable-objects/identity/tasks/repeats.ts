import type { Message } from "../../../src/protocol/a2a.ts";
import { canonicalJson } from "../../../src/protocol/json.ts";
import { requestCommitment } from "../../../src/protocol/receipt.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Identity } from "../context.ts";
import type { StoredTask } from "./task-table.ts";

const messageIdReused = ({ messageId }: Pick<Message, "messageId">): Refusal =>
  new Refusal(
    "message_id_reused",
    `message_id_reused: "${messageId}" was sent before with other content; use a new id.`,
  );

/** A retry gets its task back. Once the content is deleted, nothing is left to tell it from a reuse. */
export function checkSameRequest(identity: Identity, task: StoredTask, message: Message): void {
  const salt = identity.content.of(task).salts?.[task.role === "provider" ? "request" : "sent"];
  if (salt && requestCommitment(salt, message) !== task.notes.request) throw messageIdReused(message);
}

/** Whether its author has added this message to the task before. Each side chooses its own ids. */
export function isRepeat(identity: Identity, task: StoredTask, message: Message): boolean {
  const earlier = identity.content
    .of(task)
    .history.find(({ messageId, role }) => messageId === message.messageId && role === message.role);
  if (earlier && canonicalJson(earlier.parts) !== canonicalJson(message.parts))
    throw messageIdReused(message);
  return earlier !== undefined;
}
