// Running a paid call: the intent goes to disk, the ledger holds the price, and only then is the service asked.
import { type HoldRequest, holdIdOf } from "../../../src/protocol/authorization.ts";
import { taskReference } from "../../../src/protocol/ids.ts";
import { outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import { X402 } from "../../../src/protocol/x402.ts";
import { LEASE_MS } from "../../runtime/alarm.ts";
import { placeHold } from "../../runtime/holds.ts";
import { logFault } from "../../runtime/log.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { askService, settleCall } from "../provider/calls.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { failPayment } from "./quotes.ts";
import type { Sale } from "./schema.ts";
import { queueHoldEnding } from "./settlement.ts";
import { NOT_WAITING, withStatusMessage } from "./status.ts";

type Resume = IdentityJobs["resume"];

/** The sale of a task whose hold is being placed, or whose service has yet to answer. */
function saleInProgress(task: StoredTask): Required<Sale> | undefined {
  const { quote, hold } = task.notes.sale ?? {};
  return quote && hold && task.facts[X402.status] === "payment-submitted" ? { quote, hold } : undefined;
}

/** Returns what is left to do in a commit. */
async function holdAndCall(identity: Identity, task: StoredTask, sale: Required<Sale>, progress: Resume) {
  const { tasks, outbox, store } = identity;
  const { payer, purpose } = sale.hold.authorization;
  const held = await placeHold(identity.env, sale.hold).catch(() => undefined);
  if (!held) {
    const tries = progress.tries + 1;
    const at = store.now() + backoffMs(tries, MINUTE_MS);
    return () => outbox.schedule(lane.deadline(task), "resume", { ...progress, tries }, at);
  }
  const { error } = held;
  if (error) {
    return () => {
      // A try that got no answer may yet arrive, and must then find its hold void.
      if (progress.tries > 0)
        queueHoldEnding(identity, { release: { id: holdIdOf(sale.hold.authorization), purpose } });
      const unanswered = tasks.latest(task);
      if (!isTerminal(unanswered.state))
        failPayment(identity, unanswered, { quote: sale.quote, payer, error });
    };
  }
  const answer = progress.mayHaveRun ? outcomeOfFailure("interrupted") : await askService(identity, task);
  return () => {
    const settled = settleCall(identity, tasks.latest(task), answer);
    if (isTerminal(settled.state)) return;
    // The service may have reported progress already.
    const notice = identity.content.of(settled).statusMessage;
    const verified: Change = { state: "working", notice, facts: { [X402.status]: "payment-verified" } };
    advance(
      identity,
      settled,
      withStatusMessage(settled, verified, "The price is held until the call ends."),
    );
  };
}

/** In the commit that accepts a payment. Resolves to the task once the first answer is on disk. */
export function startPaidCall(
  identity: Identity,
  unpaid: StoredTask,
  sale: { quote: Sale["quote"]; hold: HoldRequest },
  messages?: Change["messages"],
): { task: StoredTask; outcome: Promise<StoredTask> } {
  const { store, inflight, outbox, tasks } = identity;
  const facts = { ...NOT_WAITING, [X402.status]: "payment-submitted" };
  const task = advance(identity, unpaid, {
    state: "working",
    phase: "slow",
    messages,
    facts,
    notes: { sale },
  });
  inflight.slowed(task);
  inflight.requestOpened(task);
  // This job finds work only if the object's life ends before the call does.
  const ifInterrupted = { task: task.n, tries: 1, mayHaveRun: true };
  outbox.schedule(lane.deadline(task), "resume", ifInterrupted, store.now() + LEASE_MS);

  const run = async () => {
    try {
      // The commits queued with this one go first, and share its disk sync.
      await Promise.resolve();
      const settle = await holdAndCall(identity, task, sale, { task: task.n, tries: 0, mayHaveRun: false });
      return await store.commit(() => {
        inflight.requestClosed(task);
        settle();
        return tasks.latest(task);
      });
    } catch (error) {
      logFault("call_not_settled", error, { task: taskReference(task.id, task.peer) });
      inflight.requestClosed(task);
      return task;
    }
  };
  return { task, outcome: new Promise((resolve) => store.afterCommit(() => resolve(run()))) };
}

/** Takes a paid call up again after a restart, or after the ledger did not answer. */
export async function resumePaidCall(identity: Identity, job: Resume, attempt: number): Promise<Settle> {
  const task = identity.tasks.numbered(job.task);
  const sale = saleInProgress(task);
  if (!sale) return () => {};
  if (identity.inflight.hasRequest(task)) return () => ({ retryInMs: LEASE_MS });
  return holdAndCall(identity, task, sale, { ...job, mayHaveRun: job.mayHaveRun || attempt > 1 });
}
