// A seat's task, as its worker has it. Completing it submits the work, and only an approval ends it so.
import { eq } from "drizzle-orm";
import { DEFAULT_DELIVERY_MS } from "../../../src/operations/tasks.ts";
import { type Message, textOf } from "../../../src/protocol/a2a.ts";
import { JOB_KEY, MAX_RESULT_LENGTH, SEAT_KEY } from "../../../src/protocol/job.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { messageOn } from "../tasks/view.ts";
import { engagementIn } from "./engagements.ts";
import { engagements } from "./schema.ts";

/** With doubling waits of an hour at most, about four days. */
const MAX_ATTEMPTS = 108;

const IN_REVIEW = { state: "input-required", phase: "open", facts: { [SEAT_KEY]: "submitted" } } as const;

/** The job of a new task, if the identity asked for this very seat. */
export function jobBehind(
  identity: Identity,
  taskId: string,
  { messageId, metadata }: Message,
): string | undefined {
  return metadata?.[JOB_KEY] && engagementIn(identity, messageId)?.task === taskId ? messageId : undefined;
}

/** Longer than a creator tries to deliver the task. */
const EARLY_KEPT_MS = 2 * DEFAULT_DELIVERY_MS;

function setEarly({ store, outbox }: Identity, id: string, early: string | null): void {
  store.db.update(engagements).set({ early }).where(eq(engagements.id, id)).run();
  if (early) outbox.schedule(`early:${id}`, "dropEarly", { id }, store.now() + EARLY_KEPT_MS);
  else outbox.clear(`early:${id}`);
}

/** Retention goes by tasks, so it would never reach the result of a seat whose task does not come. */
export const dropEarlyResult =
  (identity: Identity, { id }: IdentityJobs["dropEarly"]): Settle =>
  () =>
    setEarly(identity, id, null);

const withResult = (identity: Identity, task: StoredTask, text: string): StoredTask =>
  advance(identity, task, { ...IN_REVIEW, messages: [messageOn(task, "ROLE_AGENT", [{ text }])] });

/** Puts a result that the job has taken into the task, so that the receipt covers it. */
export function showSubmission(identity: Identity, job: string, result: string): void {
  const taskId = engagementIn(identity, job)?.task;
  const task = taskId ? identity.tasks.find("provider", taskId) : undefined;
  if (!task) setEarly(identity, job, identity.self.get().vault.sealText(job, result));
  else if (!isTerminal(task.state)) withResult(identity, task, result);
}

/** The new task with its result, if that was submitted before it came. */
export function withEarlyResult(identity: Identity, task: StoredTask, job: string): StoredTask | undefined {
  const early = engagementIn(identity, job)?.early;
  if (!early) return undefined;
  setEarly(identity, job, null);
  return withResult(identity, task, identity.self.get().vault.openText(job, early));
}

/** What a change means for a seat, whether a person, a listener or a webhook makes it. */
export function asSeatChange({ role }: StoredTask, change: Change): Change {
  const { state, facts } = change;
  if (role !== "provider" || !state || facts?.[SEAT_KEY]) return change;
  return state === "completed"
    ? { ...change, ...IN_REVIEW }
    : { ...change, facts: { ...facts, [SEAT_KEY]: undefined } };
}

/** The job hears of each ending that the worker's side asked for. */
export function queueSeatReport({ outbox }: Identity, task: StoredTask, { state, facts }: Change): void {
  if (task.role !== "provider" || !state || !isTerminal(state)) return;
  outbox.clear(lane.seatWatch(task));
  if (facts?.[SEAT_KEY] || facts?.["anet.reason"] === "canceled_by_requester") return;
  outbox.add(`seat:${task.n}`, "seat", { task: task.n, seq: task.stateSeq, leave: state !== "completed" });
}

/** The task holds all of the work; the job keeps as much of its latest text as fits. */
function resultIn(identity: Identity, task: StoredTask): string {
  const { history, artifacts } = identity.content.of(task);
  const said = history.findLast(({ role }) => role === "ROLE_AGENT")?.parts ?? [];
  const text = textOf([...said, ...artifacts.flatMap(({ parts }) => parts)]);
  const pointer = `The whole result is in task ${task.id}.`;
  if (text.length <= MAX_RESULT_LENGTH) return text || pointer;
  return `${text.slice(0, MAX_RESULT_LENGTH - pointer.length - 2).toWellFormed()}…\n${pointer}`;
}

export const placeOfJob = (identity: Identity, { notes }: StoredTask) => ({
  origin: engagementIn(identity, String(notes.job))?.origin ?? undefined,
  ownOrigin: notes.origin,
});

export async function reportSeat(
  identity: Identity,
  report: IdentityJobs["seat"],
  attempt: number,
): Promise<Settle> {
  const task = identity.tasks.numbered(report.task);
  const id = String(task.notes.job);
  const where = placeOfJob(identity, task);
  try {
    if (report.leave) await askAsPeer(identity, where, "job.leave", { id });
    else {
      const submission = { id, result: resultIn(identity, task), submission_id: `${task.id}:${report.seq}` };
      await askAsPeer(identity, where, "job.submit", submission);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A conflict means that the seat has moved on, and its creator says so in the task.
    if (error.code !== "conflict" && attempt < MAX_ATTEMPTS) return () => ({ retryInMs: backoffMs(attempt) });
  }
  return () => {};
}
