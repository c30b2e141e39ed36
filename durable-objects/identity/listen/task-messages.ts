// The messages of text tasks, as events. A task is a thread.
import { textOf } from "../../../src/protocol/a2a.ts";
import { isVendorPeer } from "../../../src/protocol/anp/negotiation.ts";
import { conversationOf } from "../../../src/protocol/conversation.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Identity } from "../context.ts";
import { endWith } from "../provider/outcomes.ts";
import { addWebhookReply } from "../provider/replies.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { announce, type EventSource, OPERATOR } from "./deliver.ts";
import type { EventRow } from "./event-log.ts";

export function offerToListeners(identity: Identity, task: StoredTask, messageId: string): void {
  const sender = task.trust === "local" ? OPERATOR : task.peer;
  announce(identity, { type: "task.message", thread: task.id, sender, messageId });
}

/** Neither ended nor held for approval. */
function openTaskOf({ tasks }: Identity, { thread }: EventRow): StoredTask | undefined {
  const task = tasks.find("provider", thread);
  return task?.phase && task.phase !== "held" ? task : undefined;
}

export const taskMessages: EventSource = {
  describe(identity, event) {
    const task = openTaskOf(identity, event);
    if (!task) return undefined;
    const { history } = identity.content.of(task);
    const message = history.findLast(
      ({ messageId, role }) => messageId === event.messageId && role === "ROLE_USER",
    );
    return (
      message && {
        task_id: task.id,
        context_id: idsOf(task).contextId,
        text: textOf(message.parts),
        parts: message.parts,
        metadata: message.metadata,
        history: conversationOf(history),
        memo: task.notes.memo,
      }
    );
  },

  take(identity, event, { reply, memo, failure }) {
    const open = openTaskOf(identity, event);
    // A negotiation's task only wakes its agent: no reply to it reaches the vendor, so none may end it.
    if (!open || isVendorPeer(open.peer)) return;
    const task = memo === undefined ? open : identity.tasks.note(open, { memo });
    if (failure) endWith(identity, task, { effect: "UNVERIFIED", reason: failure });
    else if (reply) {
      try {
        addWebhookReply(identity, task, reply);
      } catch (error) {
        if (!(error instanceof Refusal && error.code === "too_large")) throw error;
        endWith(identity, task, { effect: "UNVERIFIED", reason: "result_too_large" });
      }
    }
  },
};
