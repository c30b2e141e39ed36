// What the end of a task does to its payment. Every ending passes here, so no hold can be left behind.

import { credits, holdIdOf } from "../../../src/protocol/authorization.ts";
import { type ReceiptClaims, verifyReceipt } from "../../../src/protocol/receipt.ts";
import { type Settlement, settlementsIn, X402 } from "../../../src/protocol/x402.ts";
import type { HoldEnding } from "../../runtime/holds.ts";
import type { Identity } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import type { Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { chargeFor, countUsage, usageOfResult } from "./metering.ts";
import { withStatusMessage } from "./status.ts";

export const isPaid = (task: StoredTask): boolean => task.notes.sale?.hold !== undefined;

export function queueHoldEnding({ outbox }: Identity, ending: HoldEnding): void {
  outbox.add(`hold:${("capture" in ending ? ending.capture : ending.release).id}`, "endHold", ending);
}

/** The change that ends a priced task, with what it means for the payment. This writes nothing. */
export function withPaymentOutcome(task: StoredTask, change: Change): Change {
  const authorization = task.notes.sale?.hold?.authorization;
  if (!authorization) {
    const facts = { [X402.required]: undefined, "anet.spend_refusal": undefined, ...change.facts };
    return task.role === "requester"
      ? { ...change, facts }
      : withStatusMessage(task, { ...change, facts }, "The call did not run, and nothing was charged.");
  }
  const { ledger: network, payer, amount } = authorization;
  const success = change.state === "completed";
  const settlement: Settlement = success
    ? { success, network, payer, transaction: holdIdOf(authorization) }
    : { success, network, payer, errorReason: "The call did not complete; the hold is released." };
  const facts = {
    ...change.facts,
    [X402.status]: success ? "payment-completed" : "payment-failed",
    [X402.receipts]: [...settlementsIn(task.facts), settlement],
  };
  const reported = task.notes.meter && task.skill ? countUsage(task, usageOfResult(change)) : undefined;
  const notes = {
    ...change.notes,
    ...reported,
    sale: task.notes.sale && { ...task.notes.sale, hold: { authorization } },
  };
  return withStatusMessage(
    task,
    { ...change, facts, notes },
    success ? `Paid ${credits(chargeFor(amount, notes.meter ?? task.notes.meter))}.` : "Not charged.",
  );
}

/** What the receipt of an ended task says about its payment. */
export function paymentClaim(task: StoredTask): ReceiptClaims["payment"] {
  const authorization = task.notes.sale?.hold?.authorization;
  if (!authorization) return undefined;
  const { payer, amount, ledger } = authorization;
  const claim = { id: holdIdOf(authorization), payer, amount, ledger, charged: task.state === "completed" };
  const { meter } = task.notes;
  if (!meter || !claim.charged) return claim;
  const metered = { ceiling: amount, usage: meter.usage, usage_self_reported: true } as const;
  return { ...claim, amount: chargeFor(amount, meter), metered };
}

/** What the requester has its provider's signature for. */
export const paymentInReceipt = ({ facts }: StoredTask): ReceiptClaims["payment"] =>
  facts["anet.receipt_verified"] === "verified"
    ? verifyReceipt(String(facts["anet.receipt"])).claims.payment
    : undefined;

/** In the commit that ends the task: records the payment's end, and has the provider's hold ended. */
export function closePayment(identity: Identity, task: StoredTask): void {
  const { sale, purchase } = task.notes;
  const claim = paymentClaim(task);
  if (sale && claim) {
    const { charged, ...payment } = claim;
    const { purpose, payee } = sale.quote;
    const key = { id: claim.id, purpose };
    if (task.notes.meter) identity.outbox.clear(lane.payment(task));
    queueHoldEnding(identity, charged ? { capture: { ...key, amount: claim.amount } } : { release: key });
    record(identity, charged, { ...payment, payee, purpose });
  } else if (purchase?.signed && task.facts["anet.receipt"] !== undefined) {
    // With no word from the provider, the authorization stays on the chain with no known end.
    const { expires_at: _, ...terms } = purchase.quote;
    record(identity, task.facts[X402.status] === "payment-completed", {
      ...terms,
      amount: Math.min(terms.amount, paymentInReceipt(task)?.amount ?? terms.amount),
      id: purchase.signed.id,
      payer: identity.self.get().aid,
      receipt_verified: task.facts["anet.receipt_verified"],
    });
  }
}

const record = ({ chain }: Identity, charged: boolean, payment: Record<string, unknown>) =>
  chain.append(charged ? "anet.payment.settled" : "anet.payment.released", payment);
