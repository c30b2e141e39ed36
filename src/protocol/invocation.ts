// An invocation is up to three tasks, one after another. These are its rules, and its receipt.
import * as z from "zod";
import type { Task } from "./a2a.ts";
import { TEXT_SKILL } from "./card.ts";
import type { Listing } from "./listing.ts";
import { standingOf } from "./review.ts";
import { statementKind } from "./statement.ts";
import { STATES } from "./task-state.ts";
import { costOf, floorOf, usage } from "./wallet.ts";

export const MAX_ATTEMPTS = 3;

/** On an attempt that did not run: the task that took its place. */
export const NEXT_ATTEMPT = "anet.next_attempt";
/** On the last attempt, once it has ended. */
export const HOP_RECEIPT = "anet.hop_receipt";

const attempt = z.object({
  task: z.string(),
  provider: z.string(),
  state: z.enum(STATES),
  effect_status: z.string().optional(),
  reason: z.string().optional(),
  payment_error: z.string().optional(),
  /** The SHA-256 of the provider's receipt. */
  receipt: z.string().optional(),
});
export type Attempt = z.output<typeof attempt>;

const hopClaims = z.object({
  /** The requester. */
  iss: z.string(),
  iat: z.int(),
  hop: z.string(),
  slot: z.string(),
  max_credits: z.int(),
  /** Null if the requester signed for credits, and has no receipt that says what became of them. */
  charged: z.int().nullable(),
  usage: usage.optional(),
  usage_self_reported: z.literal(true),
  attempts: z.array(attempt),
});
export type HopClaims = z.output<typeof hopClaims>;

export const hopReceipts = statementKind("hop receipt", "requester", hopClaims);

/** The verified hop receipt of an invocation's last task; undefined until that has ended. */
export function hopReceiptOf({ metadata }: Pick<Task, "metadata">): HopClaims | undefined {
  const receipt = metadata?.[HOP_RECEIPT];
  return typeof receipt === "string" ? hopReceipts.verify(receipt).claims : undefined;
}

/** Metered prices are compared on a call of this size. */
const TYPICAL = { input_tokens: 1000, output_tokens: 1000 };

/** The least ceiling under which an agent can be asked for a slot, and what it is likely to charge. */
export function askingPrice(
  { skills, tariff }: Pick<Listing, "skills" | "tariff">,
  slot: string,
): { least: number; likely: number } | undefined {
  if (slot === TEXT_SKILL)
    return tariff ? { least: floorOf(tariff), likely: costOf(tariff, TYPICAL) } : { least: 0, likely: 0 };
  const price = skills.find(({ id }) => id === slot)?.price;
  return price === undefined ? undefined : { least: price, likely: price };
}

/** Best first: present, then cheap, then well reviewed. Equals come in random order, which spreads the load. */
export function rankCandidates(agents: Listing[], slot: string): Listing[] {
  const keyed = agents.map((agent) => ({
    agent,
    key: [
      Number(agent.skills.some(({ id, listed_only }) => id === slot && listed_only)),
      Number(!agent.online),
      askingPrice(agent, slot)?.likely ?? 0,
      -standingOf(agent.reviews),
      Math.random(),
    ],
  }));
  return keyed
    .sort((one, other) => one.key.map((part, at) => part - Number(other.key[at])).find(Boolean) ?? 0)
    .map(({ agent }) => agent);
}
