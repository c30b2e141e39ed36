// Messages, entries of the notify queue and the lines of sessions, as a listener's events.
import { type Message, textOf } from "../../../src/protocol/a2a.ts";
import { conversationOf } from "../../../src/protocol/conversation.ts";
import type { EventType } from "../../../src/protocol/listen.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { partsOf } from "../../../src/protocol/reply.ts";
import { isSealedPart } from "../../../src/protocol/sealed.ts";
import type { Identity } from "../context.ts";
import { announce, type EventSource, OPERATOR } from "../listen/deliver.ts";
import { replyByHand } from "../provider/replies.ts";
import { continueTask } from "../requester/delegate.ts";
import { ownTask } from "../tasks/own-tasks.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { acknowledge } from "./inbox.ts";
import { noticeOf } from "./notify.ts";
import { openingOf } from "./posts.ts";

export function tellListeners(
  identity: Identity,
  task: StoredTask,
  type: EventType,
  { messageId } = openingOf(identity, task),
): void {
  announce(identity, {
    type,
    thread: task.id,
    sender: task.trust === "local" ? OPERATOR : task.peer,
    messageId,
  });
}

export const isTheirs = (task: StoredTask, { role }: Message): boolean =>
  (role === "ROLE_USER") === (task.role === "provider");

/** In a handler's `history`, the other side is always the user. */
function contentOf(task: StoredTask, message: Message, history = [message]) {
  const turns = history.map(
    (each): Message => ({ ...each, role: isTheirs(task, each) ? "ROLE_USER" : "ROLE_AGENT" }),
  );
  const { parts, metadata } = message;
  const ids = { task_id: task.id, context_id: idsOf(task).contextId };
  return { ...ids, text: textOf(parts), parts, metadata, history: conversationOf(turns) };
}

const received = (identity: Identity, id: string) => ownTask(identity, { id, role: "provider" });

export const messageEvents: EventSource = {
  describe(identity, { thread }) {
    const task = received(identity, thread);
    return contentOf(task, openingOf(identity, task));
  },
  // A runtime that was only woken has yet to read it.
  take(identity, { thread }, { reply }) {
    if (reply?.message || reply?.state === "completed") acknowledge(identity, thread);
  },
};

/** The summary alone: the rest needs a pull. */
export const noticeEvents: EventSource = {
  describe(identity, { thread, messageId }) {
    const task = received(identity, thread);
    const { summary, ...metadata } = noticeOf(identity, task);
    return contentOf(task, { messageId, role: "ROLE_USER", parts: [{ text: summary }], metadata });
  },
  take() {},
};

export const sessionEvents: EventSource = {
  describe(identity, { thread, messageId }) {
    const task = ownTask(identity, { id: thread });
    const { history } = identity.content.of(task);
    const line = history.findLast((each) => each.messageId === messageId && isTheirs(task, each));
    return line && contentOf(task, line, history);
  },
  /** Whatever text a handler gives is the next line. The state that it names does not close the session. */
  take(identity, { thread }, { reply = {} }) {
    const text = textOf([
      ...partsOf(reply.message ?? reply),
      ...(reply.artifacts ?? []).flatMap(({ parts }) => parts),
    ]);
    const task = ownTask(identity, { id: thread });
    const line = reply.parts?.some(isSealedPart) ? { parts: reply.parts } : { text };
    try {
      if (text) (task.role === "provider" ? replyByHand : continueTask)(identity, task, line);
    } catch (error) {
      // The session is over, or full.
      if (!(error instanceof Refusal)) throw error;
    }
  },
};
