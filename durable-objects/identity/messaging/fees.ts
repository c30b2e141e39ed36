// Attention fees. The notification carries its sender's authorization, and is a sale like a paid call:
// the end of its task captures the hold or releases it.
import type { Message } from "../../../src/protocol/a2a.ts";
import type { Destination } from "../../../src/protocol/admission.ts";
import { credits, mismatchOf, type Terms } from "../../../src/protocol/authorization.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import {
  authorizationIn,
  explainPaymentError,
  purposeOfTask,
  QUOTE_LIFETIME_MS,
  X402,
} from "../../../src/protocol/x402.ts";
import type { Call } from "../../runtime/caller.ts";
import { placeHold } from "../../runtime/holds.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Target } from "../agents.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { nodeAt } from "../payments/ledgers.ts";
import { endUnpaid, termsFor } from "../payments/quotes.ts";
import type { Sale } from "../payments/schema.ts";
import { offerUpFront } from "../payments/spending.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { moveOn } from "./arrive.ts";

/** The recipient's ledger. Asking it first keeps a fee that cannot be paid from using up the day's limit. */
export async function ledgerFor(identity: Identity, target: Target, fee: number, ownOrigin: string) {
  const node = { origin: nodeAt(identity, target.url, ownOrigin), ownOrigin };
  const { ledger, balance, account } = await askAsPeer(identity, node, "ledger.account", {});
  if (balance < fee) throw new Refusal("conflict", explainPaymentError("INSUFFICIENT_FUNDS", account, fee));
  return ledger;
}

/** In a commit: signs for the fee under its sender's tier. Returns what the message and its task carry. */
export function offerFee(
  identity: Identity,
  target: Target,
  { id, fee, ledger }: { id: string; fee: number; ledger: string },
  { caller }: Call,
) {
  const terms: Terms = {
    payee: target.id,
    amount: fee,
    ledger,
    purpose: purposeOfTask(id),
    expires_at: identity.store.now() + QUOTE_LIFETIME_MS,
  };
  const tier = caller.role === "operator" ? "manual" : "agent";
  // The sender names this price itself, so there is no card to hold it against.
  return offerUpFront(identity, id, { tier, terms, listPrice: fee, at: target.url });
}

/** The fee that an arriving notification offers. Its signature is the ledger's to check. */
export function saleOf(
  identity: Identity,
  task: Pick<StoredTask, "id" | "peer">,
  message: Message,
  fee: number,
): Sale {
  const quote = termsFor(identity, task, fee);
  const unpaid = (error: Parameters<typeof explainPaymentError>[0]) =>
    new Refusal(
      "bad_request",
      `The fee of ${credits(fee)} is not paid. ${explainPaymentError(error, task.peer, fee)}`,
    );
  const hold = authorizationIn(message, quote.ledger);
  if (typeof hold === "string") throw unpaid(hold);
  if (hold.authorization.payer !== task.peer) throw unpaid("INVALID_SIGNATURE");
  const mismatch = mismatchOf(hold.authorization, quote, identity.store.now());
  if (mismatch) throw unpaid(mismatch);
  return { quote, hold };
}

export function queueFeeHold({ outbox }: Identity, task: StoredTask, destination: Destination): StoredTask {
  outbox.add(`fee:${task.n}`, "fee", { task: task.n, destination });
  return task;
}

/** Nobody sees a notification before its fee is held. If it ends meanwhile, its release voids the hold. */
export async function holdFee(identity: Identity, job: IdentityJobs["fee"]): Promise<Settle> {
  const funding = identity.tasks.numbered(job.task);
  const hold = funding.notes.sale?.hold;
  if (funding.phase !== "funding" || !hold) return () => {};
  const { error } = await placeHold(identity.env, hold);
  return () => {
    const task = identity.tasks.latest(funding);
    if (task.phase !== "funding") return;
    if (!error) return void moveOn(identity, task, job.destination);
    const text = explainPaymentError(error, task.peer, hold.authorization.amount);
    endUnpaid(identity, task, "payment_failed", text, { facts: { [X402.error]: error } });
  };
}
