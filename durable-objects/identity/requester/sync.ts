// Keeping the requester's copy current: on the provider's push where it can push, and else by polling.
import { type Link, NoAnswer } from "../../../src/outbound/link.ts";
import { RECENT_MESSAGES } from "../../../src/outbound/node-link.ts";
import type { Task } from "../../../src/protocol/a2a.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from "../../../src/protocol/time.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "../context.ts";
import { presentOrigin } from "../hosting.ts";
import { lane } from "../tasks/lanes.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { absorb, hasGap } from "./absorb.ts";
import { giveUp } from "./endings.ts";
import { isStock, overLink } from "./links.ts";

/** For a push that was lost. */
const SAFETY_POLL_MS = 6 * HOUR_MS;
const FASTEST_POLL_MS = 100;

/** Longer than a provider waits for any callback. */
const GIVE_UP_MS = 8 * DAY_MS;

export const withoutGap = (
  identity: Identity,
  task: StoredTask,
  link: Link,
  remote: Task,
): Promise<Task> | Task => (hasGap(identity, task, remote) ? link.get(remote.id) : remote);

export const readRemote = async (
  identity: Identity,
  task: StoredTask,
  link: Link,
  id: string,
): Promise<Task> => withoutGap(identity, task, link, await link.get(id, task.skill ? 0 : RECENT_MESSAGES));

/** The longer a task has been quiet, the less often it is polled. */
function nextLookInMs({ store }: Identity, task: StoredTask): number {
  if (task.notes.pushed === undefined) return task.notes.inBulk ? 1 : 0;
  if (task.notes.pushed) return SAFETY_POLL_MS;
  const quietMs = store.now() - task.statusAt;
  // A task that waits on this side seldom changes, but its provider may still add to it or cancel it.
  if (isSettled(task.state)) return Math.min(Math.max(SECOND_MS, quietMs), SAFETY_POLL_MS);
  return Math.min(Math.max(FASTEST_POLL_MS, Math.ceil(quietMs / 4)), 15 * MINUTE_MS);
}

export function planSync(identity: Identity, task: StoredTask, inMs = nextLookInMs(identity, task)): void {
  if (isTerminal(task.state)) return;
  const { store, outbox } = identity;
  const now = store.now();
  // A look that is wanted now, or from the next alarm, must not give way to a safety poll.
  const own = inMs <= 1 && task.notes.pushed ? lane.look(task) : lane.deadline(task);
  // A look that is due must not be put off.
  if (inMs > 0 && outbox.hasDueWork(own)) return;
  // Nor is a distant safety poll worth moving, which writes rows.
  if (inMs === SAFETY_POLL_MS && (outbox.dueAt(own) ?? 0) > now + HOUR_MS) return;
  outbox.schedule(own, "sync", { task: task.n, heardAt: now }, now + inMs);
}

/** Resolves to whether the provider will push. Asking again replaces the address that it pushes to. */
async function subscribe(link: Link, remote: { id: string; seq: number }): Promise<boolean> {
  if (!link.subscribe) return false;
  return link.subscribe(remote.id, Math.max(1, remote.seq)).then(
    () => true,
    (error) => (error instanceof Refusal && error.code === "bad_request" ? false : Promise.reject(error)),
  );
}

export async function syncTask(
  identity: Identity,
  job: IdentityJobs["sync"],
  attempt: number,
): Promise<Settle> {
  const asked = identity.tasks.numbered(job.task);
  const { remote, pushed } = asked.notes;
  if (isTerminal(asked.state) || !remote) return () => {};
  let canPush = pushed;
  const origin = presentOrigin(identity, asked.notes.origin);
  const hasMoved = origin !== asked.notes.origin;
  const answer = await overLink(identity, asked, async (link) => {
    if (pushed !== undefined && hasMoved) canPush = await subscribe(link, remote);
    return pushed === undefined ? subscribe(link, remote) : readRemote(identity, asked, link, remote.id);
  });

  return () => {
    const now = identity.store.now();
    let task = identity.tasks.latest(asked);
    if (isTerminal(task.state)) return;
    // Whatever the old address said, the new one has the last word.
    if (task.notes.url !== asked.notes.url) return planSync(identity, task, 0);
    if (answer instanceof NoAnswer || (answer instanceof Refusal && answer.code === "unauthorized")) {
      if (now - job.heardAt < GIVE_UP_MS) return { retryInMs: backoffMs(attempt) };
      return void giveUp(identity, task, "timeout", answer.message);
    }
    if (answer instanceof Refusal) return void giveUp(identity, task, answer.code, answer.message);

    // A stock server's copy has no sequence number, so one that was read before the last change is dropped.
    if (isStock(task) && task.stateSeq !== asked.stateSeq) return planSync(identity, task);
    if (hasMoved) task = identity.tasks.note(task, { origin, pushed: canPush });
    task =
      typeof answer === "boolean"
        ? identity.tasks.note(task, { pushed: answer })
        : absorb(identity, task, answer);
    if (task.skill && !isSettled(task.state) && now - task.statusAt > GIVE_UP_MS) {
      return void giveUp(identity, task, "timeout", "The call has not ended in eight days.");
    }
    planSync(identity, task);
  };
}

export const syncHandlers = {
  "a2a.changed": (identity, { taskId }, call) => {
    const task = identity.tasks.find("requester", taskId);
    // Each notice writes rows, so denying a provider is how its notices are stopped.
    if (task?.peer !== call.caller.id || identity.peers.get(task.peer).list === "deny")
      throw new Refusal("task_not_found", "Task not found.");
    // A replayed notice costs only a look, so its nonce is not worth a row.
    call.takeNonce();
    if (isTerminal(task.state)) return {};
    // A provider may push before the answer to the request that subscribed has been stored.
    planSync(identity, task.notes.pushed ? task : identity.tasks.note(task, { pushed: true }), 0);
    return {};
  },
} satisfies IdentityHandlers;
