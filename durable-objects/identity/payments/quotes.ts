// The provider's quote: asking for payment, and what happens when none comes or one fails.
import {
  credits,
  PAYMENT_SKEW_MS,
  type PaymentError,
  type Terms,
} from "../../../src/protocol/authorization.ts";
import { taskReference } from "../../../src/protocol/ids.ts";
import {
  explainPaymentError,
  MAX_FAILED_PAYMENTS,
  paymentRequired,
  purposeOfTask,
  QUOTE_LIFETIME_MS,
  settlementsIn,
  X402,
} from "../../../src/protocol/x402.ts";
import { ledgerIdOf } from "../../runtime/ledger-id.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { noticeOn } from "../tasks/view.ts";
import { isPaid } from "./settlement.ts";
import { withStatusMessage } from "./status.ts";

export const termsFor = (
  { self, env, store }: Identity,
  task: Pick<StoredTask, "id" | "peer">,
  price: number,
): Terms => ({
  payee: self.get().aid,
  amount: price,
  ledger: ledgerIdOf(env),
  purpose: purposeOfTask(taskReference(task.id, task.peer)),
  expires_at: store.now() + QUOTE_LIFETIME_MS,
});

function awaitPayment(identity: Identity, task: StoredTask, quote: Terms, change: Change, text: string) {
  const facts = {
    "anet.effect_status": "PAYMENT_REQUIRED",
    [X402.status]: "payment-required",
    [X402.required]: paymentRequired(quote),
    ...change.facts,
  };
  const asking: Change = {
    ...change,
    state: "input-required",
    phase: "open",
    facts,
    notes: { sale: { quote } },
  };
  const waiting = advance(identity, task, withStatusMessage(task, asking, text));
  const lapsesAt = quote.expires_at + PAYMENT_SKEW_MS;
  identity.outbox.schedule(lane.deadline(task), "lapse", { task: task.n }, lapsesAt);
  return waiting;
}

export function quoteTask(identity: Identity, task: StoredTask, quote: Terms): StoredTask {
  identity.chain.append("anet.payment.quoted", { ...quote, peer: task.peer });
  const text = `${task.skill} costs ${credits(quote.amount)}, charged only if the call completes.`;
  return awaitPayment(identity, task, quote, {}, text);
}

/** Nothing is held and nothing has run. The quote stays open, if its caller can answer one. */
export function failPayment(
  identity: Identity,
  task: StoredTask,
  { quote, payer, error }: { quote: Terms; payer: string; error: PaymentError },
  messages?: Change["messages"],
): StoredTask {
  const failures = [
    ...settlementsIn(task.facts),
    { success: false, network: quote.ledger, errorReason: error },
  ];
  const facts = { [X402.status]: "payment-failed", [X402.error]: error, [X402.receipts]: failures };
  const text = explainPaymentError(error, payer, quote.amount);
  identity.inflight.ended(task);
  if (failures.length < MAX_FAILED_PAYMENTS && !task.peer.startsWith("guest:"))
    return awaitPayment(identity, task, quote, { facts, messages }, text);
  const unpaid = { ...task, notes: { ...task.notes, sale: { quote } } };
  return endUnpaid(identity, unpaid, "payment_failed", text, { facts, messages });
}

export const endUnpaid = (
  identity: Identity,
  task: StoredTask,
  reason: string,
  text: string,
  change: Change = {},
): StoredTask =>
  advance(identity, task, {
    state: "rejected",
    ...change,
    notice: noticeOn(task, text),
    facts: { "anet.effect_status": "UNAVAILABLE", "anet.reason": reason, ...change.facts },
  });

export const lapseQuote =
  (identity: Identity, job: IdentityJobs["lapse"]): Settle =>
  () => {
    const task = identity.tasks.numbered(job.task);
    if (task.state !== "input-required" || isPaid(task)) return;
    endUnpaid(identity, task, "quote_expired", "The quote was not paid in time, and the call did not run.", {
      facts: { [X402.status]: "payment-failed", [X402.error]: "EXPIRED_PAYMENT" },
    });
  };
