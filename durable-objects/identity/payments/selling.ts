// What a caller's messages do to a priced task: the one that opens it, and the one that answers its quote.

import { and, eq } from "drizzle-orm";
import type { Message } from "../../../src/protocol/a2a.ts";
import type { Refused, Standing } from "../../../src/protocol/admission.ts";
import {
  type Authorization,
  credits,
  guestAccount,
  holdIdOf,
  mismatchOf,
  type PaymentError,
  type Terms,
} from "../../../src/protocol/authorization.ts";
import { byteLength, KIB } from "../../../src/protocol/bytes.ts";
import { readCall } from "../../../src/protocol/capability-call.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { ANONYMOUS } from "../../../src/protocol/ids.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { authorizationIn, purposeOfTask, X402 } from "../../../src/protocol/x402.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity } from "../context.ts";
import { decide, standingOf } from "../provider/admit.ts";
import { tokens } from "../schema.ts";
import { taskEnded } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { startPaidCall } from "./paid-calls.ts";
import { endUnpaid, failPayment, quoteTask, termsFor } from "./quotes.ts";
import { isPaid } from "./settlement.ts";

/** It is stored, and no limit on the call's arguments covers it. */
const MAX_ANSWER_BYTES = 4 * KIB;

/** The task now, and once its call has answered if one has started. */
export interface Progress {
  task: StoredTask;
  outcome?: Promise<StoredTask>;
}

/** The operator's own calls are free. */
export const priceOf = ({ settings }: Identity, skill: string | undefined, standing: Standing): number =>
  skill && standing !== "local" ? (settings.get().capability(skill)?.price ?? 0) : 0;

/** A stock client cannot sign, so a guest gets no quote: its operator has agreed to prices up to its cap. */
function debitGuest(identity: Identity, task: StoredTask, quote: Terms): Progress {
  const name = task.peer.slice("guest:".length);
  const named = and(eq(tokens.role, "guest"), eq(tokens.name, name));
  const cap = identity.store.db.select().from(tokens).where(named).get()?.cap ?? 0;
  if (quote.amount > cap) {
    const text =
      `The call costs ${credits(quote.amount)}, over this token's cap of ${cap}, and did not run. ` +
      `The other side raises the cap with: postern guests cap ${name} ${quote.amount}`;
    return { task: endUnpaid(identity, task, "over_guest_cap", text) };
  }
  const payer = guestAccount(identity.self.get().aid, task.peer);
  return startPaidCall(identity, task, {
    quote,
    hold: { authorization: { ...quote, payer, nonce: randomId() } },
  });
}

export function openSale(identity: Identity, task: StoredTask, price: number, caller: Caller): Progress {
  const quote = termsFor(identity, task, price);
  return caller.role === "guest"
    ? debitGuest(identity, task, quote)
    : { task: quoteTask(identity, task, quote) };
}

/** Whether the authorization has paid for the task that it names. */
function isSpent({ tasks }: Identity, given: Authorization): boolean {
  const paid = tasks.find("provider", given.purpose.slice(purposeOfTask("").length))?.notes.sale?.hold;
  return paid !== undefined && holdIdOf(paid.authorization) === holdIdOf(given);
}

function problemWith(identity: Identity, task: StoredTask, given: Authorization, quote: Terms) {
  const mismatch = mismatchOf(given, quote, identity.store.now());
  if (mismatch) return isSpent(identity, given) ? "DUPLICATE_NONCE" : mismatch;
  // An anonymous caller has no account, so anyone may pay for it.
  return given.payer === task.peer || task.peer === ANONYMOUS ? undefined : "INVALID_SIGNATURE";
}

export function answerQuote(
  identity: Identity,
  task: StoredTask,
  quote: Terms,
  message: Message,
  caller: Caller,
): Progress | Refused {
  const status = message.metadata?.[X402.status];
  if (isPaid(task) && status === "payment-submitted") {
    throw new Refusal(
      isTerminal(task.state) ? "task_ended" : "conflict",
      `DUPLICATE_NONCE: task ${task.id} has had its payment, and nothing more was charged.`,
    );
  }
  if (isTerminal(task.state)) throw taskEnded(task);
  if (isPaid(task) || (status !== "payment-submitted" && status !== "payment-rejected")) {
    throw new Refusal(
      "unsupported",
      "A priced call takes one further message: its payment, or a refusal to pay.",
    );
  }
  if (byteLength(JSON.stringify({ ...message, metadata: undefined })) > MAX_ANSWER_BYTES)
    throw new Refusal(
      "too_large",
      `Beside its metadata, the answer to a quote may take ${MAX_ANSWER_BYTES} bytes.`,
    );
  // The authorization goes in the notes, and is not kept twice.
  const messages = [{ ...message, ...idsOf(task), metadata: { [X402.status]: status } }];
  if (status === "payment-rejected") {
    const change = { state: "canceled", messages, facts: { [X402.status]: status } } as const;
    return { task: endUnpaid(identity, task, "payment_rejected", "The quote was declined.", change) };
  }

  const fail = (error: PaymentError) => ({
    task: failPayment(identity, task, { quote, payer: task.peer, error }, messages),
  });
  const hold = authorizationIn(message, quote.ledger);
  if (typeof hold === "string") return fail(hold);
  const problem = problemWith(identity, task, hold.authorization, quote);
  if (problem) return fail(problem);

  const [opening] = identity.content.of(task).history;
  const decision = decide(identity, task.countedAs ?? task.peer, {
    standing: standingOf(identity, caller),
    call: opening && readCall(opening),
    step: "payment",
  });
  return decision.verdict === "refuse" ? decision : startPaidCall(identity, task, { quote, hold }, messages);
}
