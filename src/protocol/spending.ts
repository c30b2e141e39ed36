// Who may authorize how much. These rules read their facts and change nothing.
import { credits } from "./authorization.ts";
import type { Config } from "./config.ts";
import { utcDay } from "./time.ts";

/** Who decided to pay: the node by itself, an agent, or the operator. */
export type Tier = "auto" | "agent" | "manual";

type Limits = Config["payments"];

/** What has been authorized on one UTC day, whether or not it was then charged. */
export interface Spent {
  day: number;
  total: number;
  agent: number;
}

export interface Spend {
  tier: Tier;
  amount: number;
  payeeListed: boolean;
  /** The price that the payee has published under its signature, if it has. */
  listPrice: number | undefined;
}

export interface SpendRefusal {
  tier: Tier;
  limit: keyof Limits | "payees" | "card_price";
  message: string;
  /** What the limit would have to be. */
  needed?: number;
}

const PER_PAYMENT = { auto: "auto_max", agent: "agent_max", manual: "explicit_max" } as const;

/** A clock that steps back over midnight does not open a new day. */
export const spentToday = (spent: Spent | undefined, now: number): Spent =>
  spent && spent.day >= utcDay(now) ? spent : { day: utcDay(now), total: 0, agent: 0 };

export const afterSpending = (spent: Spent, tier: Tier, amount: number): Spent => ({
  day: spent.day,
  total: spent.total + amount,
  agent: spent.agent + (tier === "agent" ? amount : 0),
});

export function leftToday(limits: Limits, spent: Spent): { total: number; agent: number } {
  const total = Math.max(0, limits.daily_max - spent.total);
  return { total, agent: Math.min(total, Math.max(0, limits.agent_daily_max - spent.agent)) };
}

/** The first limit that forbids a payment. */
export function spendRefusal(limits: Limits, spent: Spent, spend: Spend): SpendRefusal | undefined {
  const { tier, amount, payeeListed, listPrice } = spend;
  const refuse = (limit: SpendRefusal["limit"], message: string) => ({ tier, limit, message });
  const over = (limit: keyof Limits, used?: number) => {
    const needed = amount + (used ?? 0);
    if (needed <= limits[limit]) return undefined;
    const already = used === undefined ? "" : `, with the ${used} authorized today (UTC),`;
    return {
      ...refuse(limit, `A payment of ${credits(amount)}${already} is over ${limit} (${limits[limit]}).`),
      needed,
    };
  };
  const overLimit =
    over("daily_max", spent.total) ??
    over(PER_PAYMENT[tier]) ??
    (tier === "agent" ? over("agent_daily_max", spent.agent) : undefined);
  if (overLimit || tier === "manual") return overLimit;
  if (!payeeListed) return refuse("payees", "The payee is not on the payee list.");
  if (listPrice === undefined) return refuse("card_price", "No signed card of the payee gives this price.");
  return amount > listPrice
    ? refuse("card_price", `The payee asks ${credits(amount)}, but its signed card says ${listPrice}.`)
    : undefined;
}

/** What the operator runs to let a refused payment through. `pay` is the command that pays by hand. */
export function remedyFor(limits: Limits, spent: Spent, amount: number, pay: string): string {
  const raised = [
    ...(amount > limits.explicit_max ? [`explicit_max=${amount}`] : []),
    ...(spent.total + amount > limits.daily_max ? [`daily_max=${spent.total + amount}`] : []),
  ];
  return raised.length > 0 ? `postern payments set ${raised.join(" ")} && ${pay}` : pay;
}
