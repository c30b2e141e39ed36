// The requester's answer to a quote: by the node itself, by an agent or by the operator.

import { credits, holdIdOf, type Terms } from "../../../src/protocol/authorization.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { SpendRefusal, Tier } from "../../../src/protocol/spending.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import {
  answerToQuote,
  paymentRequired,
  QUOTE_LIFETIME_MS,
  settlementsIn,
  X402,
} from "../../../src/protocol/x402.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import { announce } from "../announce.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "../context.ts";
import { tierForQuote } from "../invoke/attempts.ts";
import type { Invocation } from "../invoke/schema.ts";
import { QUEUED, queueMessage } from "../requester/delegate.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change, taskEnded } from "../tasks/lifecycle.ts";
import { ownTask } from "../tasks/own-tasks.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf, viewOf } from "../tasks/view.ts";
import { listPriceOf } from "./list-price.ts";
import { authorize, refusalOf, remedy } from "./spending.ts";
import { NOT_WAITING, withStatusMessage } from "./status.ts";

/** About half a minute of tries at the card, after which the operator decides. */
const MAX_CARD_TRIES = 6;

export const payCommand = (task: StoredTask): string => `postern pay ${task.id}`;

/** The change that leaves a quote to someone's decision. The operator hears of it once. */
export function waiting(
  identity: Identity,
  task: StoredTask,
  quote: Terms,
  change: Change,
  text: string,
): Change {
  if (task.state !== "input-required") {
    announce(identity, "payment.pending", {
      task: task.id,
      payee: task.peer,
      amount: quote.amount,
      reason: String(change.facts?.["anet.reason"]),
      command: remedy(identity, quote.amount, payCommand(task)),
    });
  }
  const facts = {
    ...change.facts,
    "anet.effect_status": "PAYMENT_REQUIRED",
    [X402.required]: paymentRequired(quote),
  };
  return withStatusMessage(task, { ...change, state: "input-required", notice: undefined, facts }, text);
}

export function needingApproval(
  identity: Identity,
  task: StoredTask,
  quote: Terms,
  refusal: SpendRefusal,
  change: Change = {},
): Change {
  const command = remedy(identity, quote.amount, payCommand(task));
  const facts = {
    ...change.facts,
    "anet.reason": "needs_operator_approval",
    "anet.spend_refusal": { ...refusal, command },
  };
  const text = `${task.skill} costs ${credits(quote.amount)}. ${refusal.message} The operator pays with: ${command}`;
  return waiting(identity, task, quote, { ...change, facts }, text);
}

function send(
  identity: Identity,
  task: StoredTask,
  message: ReturnType<typeof answerToQuote>,
  notes?: Change["notes"],
) {
  const facts = { ...NOT_WAITING, ...QUEUED, [X402.status]: message.metadata?.[X402.status] };
  const messages = [{ ...message, ...idsOf(task) }];
  const sent = advance(identity, task, { state: "working", messages, facts, notes });
  // The outbox resends these very bytes, so a lost answer never costs a second signature.
  queueMessage(identity, sent, message.messageId, QUOTE_LIFETIME_MS);
  return sent;
}

function pay(identity: Identity, task: StoredTask, quote: Terms, tier: Tier, listPrice?: number): StoredTask {
  // However long a provider says that its quote stands, an authorization lasts a day at most.
  const terms = {
    ...quote,
    expires_at: Math.min(quote.expires_at, identity.store.now() + QUOTE_LIFETIME_MS),
  };
  const answer = authorize(identity, { tier, terms, listPrice, at: task.notes.url });
  if ("limit" in answer) return advance(identity, task, needingApproval(identity, task, quote, answer));
  const signed = { id: holdIdOf(answer.authorization), failuresBefore: settlementsIn(task.facts).length };
  return send(identity, task, answerToQuote(task.id, answer), { purchase: { quote, signed } });
}

/** An invocation never waits on a quote: it pays once, or declines so that the next candidate gets its turn. */
function answerForInvocation(identity: Identity, task: StoredTask, quote: Terms, invocation: Invocation) {
  const tier = task.notes.purchase?.signed ? undefined : tierForQuote(identity, invocation, quote);
  if (tier) pay(identity, task, quote, tier, quote.amount);
  else send(identity, task, answerToQuote(task.id));
}

/** Reads the card, and pays if the auto tier still allows it. The task shows as working meanwhile. */
export async function payByItself(
  identity: Identity,
  job: IdentityJobs["pay"],
  attempt: number,
): Promise<Settle> {
  const quoted = identity.tasks.numbered(job.task);
  const quote = quoted.notes.purchase?.quote;
  if (!quote || isTerminal(quoted.state)) return () => {};
  const { invocation } = quoted.notes;
  const listPrice = invocation
    ? undefined
    : await listPriceOf(identity, quoted, quote.ledger).catch(() => null);
  return () => {
    const task = identity.tasks.latest(quoted);
    if (isTerminal(task.state) || identity.outbox.pending(lane.cancel(task)) > 0) return;
    if (invocation) return answerForInvocation(identity, task, quote, invocation);
    if (listPrice === null && attempt < MAX_CARD_TRIES) return { retryInMs: backoffMs(attempt) };
    pay(identity, task, quote, "auto", listPrice ?? undefined);
  };
}

function openQuote(identity: Identity, id: string): { task: StoredTask; quote: Terms } {
  const task = ownTask(identity, { id, role: "requester" });
  if (isTerminal(task.state)) throw taskEnded(task);
  const quote = task.notes.purchase?.quote;
  if (!quote || task.state !== "input-required" || identity.outbox.pending(lane.cancel(task)) > 0)
    throw new Refusal("conflict", `Task ${id} has no quote that waits for an answer.`);
  return { task, quote };
}

function payableQuote(identity: Identity, id: string): ReturnType<typeof openQuote> {
  const open = openQuote(identity, id);
  if (open.quote.expires_at < identity.store.now())
    throw new Refusal("conflict", `The quote of task ${id} has expired. Send the call again for a new one.`);
  return open;
}

export const buyingHandlers = {
  "payments.pay": (identity, { id }) => {
    const { task, quote } = payableQuote(identity, id);
    return viewOf(identity, pay(identity, task, quote, "manual"));
  },

  "payments.submit": (identity, { id }) => {
    const { task, quote } = payableQuote(identity, id);
    const payAt = (listPrice?: number) =>
      viewOf(identity, pay(identity, payableQuote(identity, id).task, quote, "agent", listPrice));
    // No card can lift a limit, so none is fetched for a quote that a limit refuses.
    if (refusalOf(identity, { tier: "agent", terms: quote, listPrice: quote.amount })) return payAt();
    return async () => {
      const listPrice = await listPriceOf(identity, task, quote.ledger);
      return identity.store.commit(() => payAt(listPrice));
    };
  },

  "payments.reject": (identity, { id }) =>
    viewOf(identity, send(identity, openQuote(identity, id).task, answerToQuote(id))),
} satisfies IdentityHandlers;
