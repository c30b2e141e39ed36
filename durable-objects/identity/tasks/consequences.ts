// What a change to a task means for the identity's other features, in the same commit.

import type { Message } from "../../../src/protocol/a2a.ts";
import type { Entry } from "../../../src/protocol/task-content.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { noteFiles } from "../files/copies.ts";
import { releaseFiles } from "../files/uses.ts";
import { withdraw } from "../listen/deliver.ts";
import { queueSeatReport } from "../market/seat-tasks.ts";
import { kindOf } from "../messaging/posts.ts";
import { relaySession } from "../messaging/sessions.ts";
import { forgetArrival } from "../provider/arrivals.ts";
import { queuePushes } from "../provider/push-queue.ts";
import { lane } from "./lanes.ts";
import type { Change } from "./lifecycle.ts";
import { planPurgeOf } from "./retention.ts";
import type { StoredTask } from "./task-table.ts";
import { tellWatchers } from "./watchers.ts";

/** A call's files are its service's, and are fetched only when it runs. */
const keepsFiles = ({ skill, role }: StoredTask): boolean => !skill || role === "requester";

export function afterOpening(identity: Identity, task: StoredTask, history: Message[]): void {
  if (keepsFiles(task)) noteFiles(identity, task, { history });
}

function afterEnding(identity: Identity, task: StoredTask): void {
  identity.inflight.ended(task);
  planPurgeOf(identity, task);
  if (task.role === "provider" && !task.skill) withdraw(identity, task.id, task.state === "canceled");
  if (task.notes.callFiles) releaseFiles(identity, [task.n]);
}

/** `given` is the change as it was asked for, and `entry` what was stored of it. */
export function afterChange(
  identity: Identity,
  before: StoredTask,
  task: StoredTask,
  given: Change,
  entry: Entry,
): void {
  if (before.phase !== "running" && task.phase !== before.phase) identity.outbox.clear(lane.deadline(task));
  if (isTerminal(task.state)) afterEnding(identity, task);
  if (given.notes?.approved) noteFiles(identity, task, identity.content.of(task));
  else if (keepsFiles(task))
    noteFiles(identity, task, { history: entry.messages, artifacts: entry.artifacts });
  if (before.phase === "notified" && task.phase === "open") withdraw(identity, task.id);
  if (kindOf(task) === "session") relaySession(identity, task, entry);
  if (task.notes.job) queueSeatReport(identity, task, given);
  if (task.notes.pushConfigs) queuePushes(identity, task, entry);
  if (!task.skill && task.role === "provider" && isSettled(task.state)) forgetArrival(identity, task);
  tellWatchers(identity, task, entry);
}
