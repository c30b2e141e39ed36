// An invocation's tasks: opening each, paying for it, and deciding at its end whether another may follow.

import type { Message, Part } from "../../../src/protocol/a2a.ts";
import type { Terms } from "../../../src/protocol/authorization.ts";
import { TEXT_SKILL } from "../../../src/protocol/card.ts";
import { sha256 } from "../../../src/protocol/crypto.ts";
import { deriveTaskId } from "../../../src/protocol/ids.ts";
import { type Attempt, HOP_RECEIPT, hopReceipts, NEXT_ATTEMPT } from "../../../src/protocol/invocation.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import type { SpendRefusal, Tier } from "../../../src/protocol/spending.ts";
import { MINUTE_MS, SECOND_MS } from "../../../src/protocol/time.ts";
import { purposeOfTask, QUOTE_LIFETIME_MS, settlementsIn, X402 } from "../../../src/protocol/x402.ts";
import type { Identity } from "../context.ts";
import { openingOf } from "../messaging/posts.ts";
import { paymentInReceipt } from "../payments/settlement.ts";
import { type Order, offerUpFront, refusalOf } from "../payments/spending.ts";
import { sendOpening } from "../requester/delegate.ts";
import type { TaskNotes } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import type { Candidate, Invocation } from "./schema.ts";

/** How long a node is tried. One that certainly has not got the task is left sooner, if another waits. */
const DELIVERY_MS = 10 * MINUTE_MS;
const PATIENCE_MS = 5 * SECOND_MS;

/** The provider's node ended these before its agent saw them. */
const NEVER_LET_IN = ["not_approved", "approval_expired"];

export interface Request {
  messageId: string;
  parts: Part[];
  /** The invocation's own context, which finds its attempts. */
  contextId: string;
  origin: string;
}

/** The order that pays a candidate: by the node itself if it may, and else under `tier`. */
export function orderFor(
  identity: Identity,
  { id: payee, amount, ledger, url }: Candidate,
  tier: Tier,
  taskId: string,
): { order: Order; refusal: SpendRefusal | undefined } {
  const expires_at = identity.store.now() + QUOTE_LIFETIME_MS;
  const terms = { payee, amount, ledger, purpose: purposeOfTask(taskId), expires_at };
  const byItself: Order = { tier: "auto", terms, listPrice: amount, at: url };
  const order = refusalOf(identity, byItself) ? { ...byItself, tier } : byItself;
  return { order, refusal: refusalOf(identity, order) };
}

/** The tier that pays an attempt's quote; undefined if the quote is not what the card promised, or a limit forbids. */
export function tierForQuote(identity: Identity, { candidates, tier }: Invocation, quote: Terms) {
  const [candidate] = candidates;
  if (quote.amount > candidate.amount || quote.ledger !== candidate.ledger) return undefined;
  const { order, refusal } = orderFor(identity, { ...candidate, amount: quote.amount }, tier, "");
  return refusal ? undefined : order.tier;
}

/** Text has no quote, so its ceiling is signed for at once. A capability's price is when its quote comes. */
export function openAttempt(identity: Identity, invocation: Invocation, request: Request): StoredTask {
  const { messageId, parts, contextId, origin } = request;
  const { candidates, slot, tier } = invocation;
  const [candidate] = candidates;
  const id = deriveTaskId(identity.self.get().aid, candidate.id, messageId);
  const isMetered = slot === TEXT_SKILL && candidate.amount > 0;
  const offer = isMetered
    ? offerUpFront(identity, id, orderFor(identity, candidate, tier, id).order)
    : undefined;
  const message: Message = {
    messageId,
    role: "ROLE_USER",
    parts,
    ...(offer && { metadata: offer.metadata }),
  };
  const opening = {
    message,
    contextId,
    withinMs: DELIVERY_MS,
    facts: { "anet.hop": hopIdOf(contextId) },
    notes: { invocation, purchase: offer?.purchase },
  };
  return sendOpening(identity, candidate, opening, { origin, caller: { role: "agent" } });
}

/** When a task that has certainly not arrived makes way for the next candidate. */
export const makesWayAt = ({ notes: { invocation }, createdAt }: StoredTask): number =>
  invocation && invocation.candidates.length > 1 ? createdAt + PATIENCE_MS : Number.POSITIVE_INFINITY;

const hopIdOf = (contextId: string): string => contextId.replace(/^cx_/, "hop:invoke:");

function certainlyDidNotRun(identity: Identity, task: StoredTask): boolean {
  const { facts, state } = task;
  if (facts["anet.receipt_verified"] === "unverified" || paymentInReceipt(task)?.charged) return false;
  const { history, artifacts } = identity.content.of(task);
  // That a later turn did not run says nothing of the first.
  if (artifacts.length > 0 || (!task.skill && history.length > 1)) return false;
  const effect = facts["anet.effect_status"];
  if (effect !== undefined) return effect === "UNAVAILABLE";
  // A refusal at the door has no receipt. An agent that read the task and rejected it may have acted on it.
  const turnedAway =
    facts["anet.receipt"] === undefined || NEVER_LET_IN.includes(String(facts["anet.reason"]));
  return state === "rejected" && turnedAway;
}

function summaryOf({ id, peer, state, facts }: StoredTask): Attempt {
  const fact = (key: string) => (typeof facts[key] === "string" ? facts[key] : undefined);
  const receipt = fact("anet.receipt");
  const declined = facts[X402.status] === "payment-rejected";
  return {
    task: id,
    provider: peer,
    state,
    effect_status: fact("anet.effect_status"),
    reason: fact("anet.reason"),
    payment_error: fact(X402.error) ?? (declined ? settlementsIn(facts).at(-1)?.errorReason : undefined),
    receipt: receipt && sha256(receipt),
  };
}

function nextAttempt(identity: Identity, task: StoredTask, invocation: Invocation, earlier: Attempt[]) {
  if (!certainlyDidNotRun(identity, task)) return undefined;
  const { messageId, parts } = openingOf(identity, task);
  // The attempts before may have used up a day's limit.
  const [next, ...rest] = invocation.candidates
    .slice(1)
    .filter(
      ({ id }) => !identity.tasks.find("requester", deriveTaskId(identity.self.get().aid, id, messageId)),
    )
    .filter((each) => each.amount === 0 || !orderFor(identity, each, invocation.tier, "").refusal);
  const request = { messageId, parts, contextId: String(task.contextId), origin: task.notes.origin };
  return next && openAttempt(identity, { ...invocation, candidates: [next, ...rest], earlier }, request);
}

/** The notes of an attempt that its requester has canceled: however it ends, none follows it. */
export const asLastAttempt = ({ notes: { invocation } }: StoredTask): Partial<TaskNotes> | undefined =>
  invocation && { invocation: { ...invocation, candidates: [invocation.candidates[0]] } };

/** In the commit that ends an attempt: starts the next, or signs the hop receipt. Returns the task's last facts. */
export function closeAttempt(identity: Identity, task: StoredTask, invocation: Invocation): JsonObject {
  const attempts = [...invocation.earlier, summaryOf(task)];
  const next = nextAttempt(identity, task, invocation, attempts);
  if (next) return { [NEXT_ATTEMPT]: next.id };

  const payment = paymentInReceipt(task);
  const isUnknown =
    task.notes.purchase?.signed &&
    task.facts["anet.receipt_verified"] !== "verified" &&
    !certainlyDidNotRun(identity, task);
  const hop = {
    hop: hopIdOf(String(task.contextId)),
    slot: invocation.slot,
    max_credits: invocation.maxCredits,
    charged: isUnknown ? null : payment?.charged ? payment.amount : 0,
    attempts,
  };
  identity.chain.append("anet.invocation.ended", hop);
  const { aid, history, signer } = identity.self.get();
  const iat = Math.floor(task.statusAt / SECOND_MS);
  const claims = {
    iss: aid,
    iat,
    ...hop,
    usage: payment?.metered?.usage,
    usage_self_reported: true,
  } as const;
  return { [HOP_RECEIPT]: hopReceipts.signer(history, signer)(claims) };
}
