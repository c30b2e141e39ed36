// Metered work: a ceiling is held, and the provider's own report of its usage says how much is captured.
import type { Message } from "../../../src/protocol/a2a.ts";
import { observedState } from "../../../src/protocol/capability-call.ts";
import { parseJson } from "../../../src/protocol/json.ts";
import { outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { DAY_MS } from "../../../src/protocol/time.ts";
import { addUsage, costOf, tariffOf, type Usage, usageIn } from "../../../src/protocol/wallet.ts";
import { authorizationIn } from "../../../src/protocol/x402.ts";
import { ledgerIdOf } from "../../runtime/ledger-id.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { endWith } from "../provider/outcomes.ts";
import { lane } from "../tasks/lanes.ts";
import type { Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import type { Meter } from "./schema.ts";

/** A text task can wait for ever, and its payer's credits must not. */
const MAX_HELD_MS = DAY_MS;

/** The prices as they are now, which a task keeps. Undefined if the wallet has none. */
export function newMeter({ settings }: Identity): Meter | undefined {
  const tariff = tariffOf(settings.get().config.wallet);
  return tariff && { tariff };
}

/** What a text task's opening message authorizes on this node's ledger. Its signature is not checked here. */
export function ceilingIn({ env }: Identity, message: Message): number {
  const offered = authorizationIn(message, ledgerIdOf(env));
  return typeof offered === "string" ? 0 : offered.authorization.amount;
}

export function limitHold({ outbox }: Identity, task: StoredTask): void {
  outbox.schedule(lane.payment(task), "overdue", { task: task.n }, task.createdAt + MAX_HELD_MS);
}

export const endOverdue =
  (identity: Identity, job: IdentityJobs["overdue"]): Settle =>
  () => {
    const task = identity.tasks.numbered(job.task);
    if (!isTerminal(task.state)) endWith(identity, task, outcomeOfFailure("timeout"));
  };

/** The notes that count a report. An unmetered task has no use for one. */
export const countUsage = ({ notes: { meter } }: StoredTask, more: Usage | undefined): Change["notes"] =>
  meter && more && { meter: { ...meter, usage: addUsage(meter.usage, more) } };

/** A capability reports its usage in its result, if that is JSON. */
export function usageOfResult({ artifacts }: Change): Usage | undefined {
  try {
    return usageIn(parseJson(observedState({ artifacts }) ?? "null"));
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export const chargeFor = (held: number, meter: Meter | undefined): number =>
  meter ? Math.min(held, costOf(meter.tariff, meter.usage)) : held;
