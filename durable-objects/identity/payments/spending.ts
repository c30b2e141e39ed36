// The one place where the identity signs for credits, whatever they buy.

import { count, eq } from "drizzle-orm";
import type { Output } from "../../../src/operations/index.ts";
import {
  holdIdOf,
  type SignedAuthorization,
  signAuthorization,
  type Terms,
} from "../../../src/protocol/authorization.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import {
  afterSpending,
  leftToday,
  remedyFor,
  type SpendRefusal,
  type Spent,
  spendRefusal,
  spentToday,
  type Tier,
} from "../../../src/protocol/spending.ts";
import { answerToQuote } from "../../../src/protocol/x402.ts";
import type { Identity } from "../context.ts";
import { rememberLedger } from "./ledgers.ts";
import { payees } from "./schema.ts";

const SPENT = "spent";

export interface Order {
  tier: Tier;
  terms: Terms;
  /** The price on the payee's signed card. The auto and agent tiers pay no more. */
  listPrice?: number;
  /** The terms name no payee, and whoever holds the credits lets only listed payees earn them. */
  payeeVettedLater?: boolean;
  /** A URL on the ledger's node, unless that is this node. */
  at?: string;
}

const limitsOf = ({ settings }: Identity) => settings.get().config.payments;

const spent = ({ store }: Identity): Spent => spentToday(store.read<Spent>(SPENT), store.now());

export const isPayee = ({ store }: Identity, aid: string): boolean =>
  store.db.select().from(payees).where(eq(payees.aid, aid)).get() !== undefined;

export const refusalOf = (
  identity: Identity,
  { tier, terms, listPrice, payeeVettedLater = false }: Order,
): SpendRefusal | undefined =>
  spendRefusal(limitsOf(identity), spent(identity), {
    tier,
    listPrice,
    amount: terms.amount,
    payeeListed: terms.payee === null ? payeeVettedLater : isPayee(identity, terms.payee),
  });

/** In a commit: checks the limits, counts the amount against them and signs, or does none of that. */
export function authorize(identity: Identity, order: Order): SignedAuthorization | SpendRefusal {
  const refusal = refusalOf(identity, order);
  if (refusal) return refusal;
  const { tier, terms, at } = order;
  const signed = signAuthorization(identity.self.get(), terms);
  identity.store.write(SPENT, afterSpending(spent(identity), tier, terms.amount));
  identity.chain.append("anet.payment.authorized", { ...terms, id: holdIdOf(signed.authorization), tier });
  if (at) rememberLedger(identity, at);
  return signed;
}

export function spendingForbidden({ limit, message, needed }: SpendRefusal, payee: string): Refusal {
  const command = limit === "payees" ? `payees add ${payee}` : `payments set ${limit}=${needed}`;
  return new Refusal(
    "forbidden",
    `Nothing was sent. ${message} The operator allows it with: postern ${command}`,
  );
}

/** In a commit: signs for a task that gets no quote. Returns what its opening message and its notes carry. */
export function offerUpFront(identity: Identity, taskId: string, order: Order) {
  const signed = authorize(identity, order);
  if ("limit" in signed) throw spendingForbidden(signed, String(order.terms.payee));
  return {
    metadata: answerToQuote(taskId, signed).metadata,
    purchase: { quote: order.terms, signed: { id: holdIdOf(signed.authorization), failuresBefore: 0 } },
  };
}

export const remedy = (identity: Identity, amount: number, pay: string): string =>
  remedyFor(limitsOf(identity), spent(identity), amount, pay);

export function spendingOf(identity: Identity): Output<"payments.show"> {
  const [limits, today] = [limitsOf(identity), spent(identity)];
  const left = leftToday(limits, today);
  return {
    ...limits,
    spent_today: today.total,
    agent_spent_today: today.agent,
    left_today: left.total,
    agent_left_today: left.agent,
    payees: identity.store.db.select({ count: count() }).from(payees).get()?.count ?? 0,
  };
}
