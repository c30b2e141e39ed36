// What the provider's word on a payment does to the requester's copy of the task.
import type { Task } from "../../../src/protocol/a2a.ts";
import type { Terms } from "../../../src/protocol/authorization.ts";
import { stateOf } from "../../../src/protocol/task-state.ts";
import {
  explainPaymentError,
  progressIn,
  purposeOfTask,
  quoteOf,
  settlementsIn,
  X402,
} from "../../../src/protocol/x402.ts";
import type { Identity } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import type { Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { needingApproval, payCommand, waiting } from "./buying.ts";
import { refusalOf } from "./spending.ts";

const NOT_SHOWN = { [X402.required]: undefined, [X402.error]: undefined, "anet.spend_refusal": undefined };

/** Hides a quote that needs nobody's decision, so that no waiter wakes for it. */
const stillWorking = (task: StoredTask, change: Change): Change => ({
  ...change,
  state: task.state === "working" ? undefined : "working",
  notice: undefined,
  facts: { ...change.facts, "anet.effect_status": undefined, [X402.status]: task.facts[X402.status] },
});

function takeQuote(identity: Identity, task: StoredTask, quote: Terms, shown: Change): Change {
  const change = { ...shown, notes: { ...shown.notes, purchase: { quote } } };
  identity.chain.append("anet.payment.quoted", { ...quote, peer: task.peer });
  const refusal = refusalOf(identity, { tier: "auto", terms: quote, listPrice: quote.amount });
  if (refusal && !task.notes.invocation) return needingApproval(identity, task, quote, refusal, change);
  identity.outbox.add(lane.payment(task), "pay", { task: task.n });
  return stillWorking(task, change);
}

/** `shown` is the change that would mirror `remote`. `stillSending` says that a message is on its way there. */
export function followPayment(
  identity: Identity,
  task: StoredTask,
  remote: Task,
  shown: Change,
  stillSending: boolean,
): Change {
  const progress = task.skill || task.notes.purchase ? progressIn(remote.metadata) : undefined;
  if (!progress) return shown;
  const change = { ...shown, facts: { ...shown.facts, ...NOT_SHOWN, ...progress } };
  // An attention fee is offered once, and never quoted.
  if (!task.skill || stateOf(remote) !== "input-required") return change;

  const { purchase } = task.notes;
  if (!purchase) {
    const quote = quoteOf(remote);
    // A signature for any other payee or task would pay for something that was not asked for.
    const isForThis = quote?.payee === task.peer && quote.purpose === purposeOfTask(task.id);
    if (isForThis) return takeQuote(identity, task, quote, change);
    return { ...change, facts: { ...change.facts, "anet.reason": "bad_quote" } };
  }
  const { quote, signed } = purchase;
  const hasFailed = signed && settlementsIn(progress).length > signed.failuresBefore;
  if (!hasFailed && (stillSending || identity.outbox.pending(lane.payment(task)) > 0))
    return stillWorking(task, change);

  if (task.notes.invocation) {
    const isDeclining =
      task.facts[X402.status] === "payment-rejected" || identity.outbox.pending(lane.payment(task)) > 0;
    if (!isDeclining) identity.outbox.add(lane.payment(task), "pay", { task: task.n });
    return stillWorking(task, change);
  }

  // The node signs by itself only once for a task, so a provider cannot drain the day's limit by failing.
  const error = progress[X402.error];
  const why = error
    ? explainPaymentError(error, identity.self.get().aid, quote.amount)
    : "The quote is unpaid.";
  const facts = { ...change.facts, "anet.reason": error ? "payment_failed" : "needs_operator_approval" };
  return waiting(
    identity,
    task,
    quote,
    { ...change, facts },
    `${why}\nThe operator pays with: ${payCommand(task)}`,
  );
}
