// The one state machine. Every task is opened here and every change to it passes through here.

import type { Message } from "../../../src/protocol/a2a.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { type Entry, NO_CONTENT } from "../../../src/protocol/task-content.ts";
import { isTerminal, type State } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { closeAttempt } from "../invoke/attempts.ts";
import { asSeatChange } from "../market/seat-tasks.ts";
import { closePayment, withPaymentOutcome } from "../payments/settlement.ts";
import { issueReceipt } from "../provider/receipts.ts";
import type { Phase, TaskNotes } from "../schema.ts";
import { afterChange, afterOpening } from "./consequences.ts";
import type { StoredTask } from "./task-table.ts";
import { idsOf } from "./view.ts";

export interface NewTask extends Pick<StoredTask, "id" | "role" | "peer" | "contextId" | "skill" | "notes"> {
  state: State;
  phase: Phase;
  message: Message;
  salts: Record<string, string>;
  trust?: StoredTask["trust"];
  countedAs?: string;
  publicCall?: boolean;
  facts?: JsonObject;
}

export interface Change extends Omit<Entry, "seq" | "at"> {
  /** Metadata to set; an undefined value removes its key. */
  facts?: JsonObject;
  notes?: Partial<TaskNotes>;
  phase?: Phase;
}

export const taskEnded = (task: StoredTask): Refusal =>
  new Refusal("task_ended", `Task ${task.id} is ${task.state}, and a task that has ended never changes.`);

export function openTask(identity: Identity, { message, salts, ...fields }: NewTask): StoredTask {
  const at = identity.store.now();
  const draft: StoredTask = {
    ...fields,
    n: identity.tasks.nextNumber(),
    trust: fields.trust ?? null,
    countedAs: fields.countedAs ?? null,
    publicCall: fields.publicCall ?? false,
    facts: fields.facts ?? {},
    createdAt: at,
    statusAt: at,
    stateSeq: 1,
    listedAt: null,
    keptSince: null,
    contentBytes: 0,
    spilled: false,
    signed: null,
    opening: null,
    closing: null,
    content: NO_CONTENT,
  };
  const messages = [{ ...message, ...idsOf(draft) }];
  const task = identity.tasks.insert(
    identity.content.add(draft, { seq: 1, at, state: draft.state, messages, salts }),
  );
  afterOpening(identity, task, messages);
  return task;
}

/** Refuses before it writes anything, so that a caller may catch that and end the task instead. */
export function advance(identity: Identity, before: StoredTask, given: Change): StoredTask {
  if (isTerminal(before.state)) throw taskEnded(before);
  const asked = before.notes.job ? asSeatChange(before, given) : given;
  const endsPriced = (before.notes.sale || before.notes.purchase) && asked.state && isTerminal(asked.state);
  const { facts, notes, phase, ...change } = endsPriced ? withPaymentOutcome(before, asked) : asked;
  const entry: Entry = { seq: before.stateSeq + 1, at: identity.store.now(), ...change };
  const state = entry.state ?? before.state;
  const ends = isTerminal(state);
  let task: StoredTask = {
    ...before,
    state,
    stateSeq: entry.seq,
    statusAt: entry.state ? entry.at : before.statusAt,
    phase: ends ? null : (phase ?? before.phase),
    facts: facts ? withoutUndefined({ ...before.facts, ...facts }) : before.facts,
    notes: notes ? { ...before.notes, ...notes } : before.notes,
  };
  if (entry.state || entry.messages || entry.artifacts) task = identity.content.add(task, entry);
  if (endsPriced) closePayment(identity, task);
  if (ends && task.role === "provider") task = issueReceipt(identity, task);
  if (ends && task.notes.invocation)
    task = { ...task, facts: { ...task.facts, ...closeAttempt(identity, task, task.notes.invocation) } };
  task = identity.tasks.update(before, task);
  afterChange(identity, before, task, given, entry);
  return task;
}

function withoutUndefined(facts: JsonObject): JsonObject {
  for (const key in facts) if (facts[key] === undefined) delete facts[key];
  return facts;
}
