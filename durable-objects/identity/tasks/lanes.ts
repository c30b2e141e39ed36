import type { StoredTask } from "./task-table.ts";

type Numbered = Pick<StoredTask, "n">;

/** A task's outbox lanes. */
export const lane = {
  /** Its messages, on their way to a provider or a webhook. */
  messages: (task: Numbered) => `messages:${task.n}`,
  /** Whatever it next waits for: an expiry, a retry, or another look at the provider's copy. */
  deadline: (task: Numbered) => `deadline:${task.n}`,
  /** The requester's node deciding whether to pay by itself, or the end of a metered text task's hold. */
  payment: (task: Numbered) => `payment:${task.n}`,
  /** An inviter's own limit on a session, whatever the invitee's node says. */
  session: (task: Numbered) => `session:${task.n}`,
  /** A worker's daily look at the seat that the task stands for. */
  seatWatch: (task: Numbered) => `seatWatch:${task.n}`,
  /** A look that cannot wait, at a provider that pushes. It leaves the safety poll where it is. */
  look: (task: Numbered) => `look:${task.n}`,
  cancel: (task: Numbered) => `cancel:${task.n}`,
  push: (task: Numbered, id: string) => `push:${task.n}:${id}`,
};
