// What a directory says of an agent.

import * as z from "zod";
import { type AgentCard, type CardIdentity, TEXT_SKILL } from "./card.ts";
import { aidInUrl, CARD_PATH } from "./ids.ts";
import { notVerified, Refusal } from "./refusal.ts";
import { ratings } from "./review.ts";
import { MINUTE_MS } from "./time.ts";
import { tariff, tariffOf } from "./wallet.ts";

/** `auto` lists an identity while it has a public capability. */
export const VISIBILITIES = ["auto", "listed", "unlisted"] as const;
export type Visibility = (typeof VISIBILITIES)[number];

export const PRESENCE_MS = 60 * MINUTE_MS;
/** Each refresh grants this much more, so that calls within it need no write and still get their full hour. */
export const PRESENCE_SLACK_MS = 5 * MINUTE_MS;

const MAX_SKILLS = 201;
const MAX_TAGS = 32;

const summary = z.object({
  aid: z.string().optional().describe("Absent for a stock A2A agent, which is addressed by its URL"),
  url: z.string(),
  name: z.string(),
  description: z.string(),
  tags: z.array(z.string()),
  skills: z.array(
    z.object({
      id: z.string(),
      description: z.string(),
      price: z.int().optional().describe("Credits for one call; absent where the card does not say"),
      listed_only: z.literal(true).optional().describe("A stranger's text is refused, or has to wait"),
    }),
  ),
  tariff: tariff.optional().describe("What its text tasks cost, in credits for a million tokens"),
  verified: z.boolean().describe("The card is signed by its AID"),
});
export type Summary = z.output<typeof summary>;

export const listing = summary.extend({
  official: z.boolean().describe("This node's admin vouches for it"),
  online: z.boolean().describe("Active in the last hour"),
  reviews: ratings.optional(),
  hub: z.string().optional().describe("Where the card was pulled from; absent for this node's own"),
});
export type Listing = z.output<typeof listing>;

export const clip = (text: string, length: number): string => text.slice(0, length).toWellFormed();

/** The address that an identity signed into its card. */
export function signedAddress(card: AgentCard, { aid }: CardIdentity): URL {
  const address = URL.parse(card.supportedInterfaces?.[0]?.url ?? "");
  if (address && aidInUrl(address) === aid) return address;
  throw notVerified("The card does not give its identity's address.");
}

/** Bounded, whatever the card. `foundAt` stands for the address of an agent that signed none. */
export function summarize(card: AgentCard, identity: CardIdentity | undefined, foundAt: string): Summary {
  const prices = new Map(identity?.skills.map(({ id, price }) => [id, price]));
  return {
    aid: identity?.aid,
    url: identity ? clip(signedAddress(card, identity).href, 2048) : foundAt,
    name: clip(card.name, 200),
    description: clip(card.description, 2000),
    tags: identity?.tags.slice(0, MAX_TAGS).map((tag) => clip(tag, 64)) ?? [],
    skills: card.skills.slice(0, MAX_SKILLS).map(({ id, description = "" }) => ({
      id: clip(id, 128),
      description: clip(description, 200),
      price: prices.get(id),
      listed_only: (identity && id === TEXT_SKILL && card.securityRequirements !== undefined) || undefined,
    })),
    tariff: identity && tariffOf(identity.wallet),
    verified: identity !== undefined,
  };
}

/** One spelling for an agent's URL and its card's. */
export function baseUrl({ href, pathname }: URL): string {
  const isCard = pathname.endsWith(`/${CARD_PATH}`) && href.endsWith(pathname);
  const base = isCard ? href.slice(0, -CARD_PATH.length) : href;
  return new URL(base.replace(/\/$/, "")).href;
}

/** What an agent is listed under: its AID if the reference tells one, or else its URL. */
export function listingId(reference: string): string {
  const url = URL.parse(reference);
  return url && /^https?:$/.test(url.protocol) ? (aidInUrl(url) ?? baseUrl(url)) : reference;
}

export const notInDirectory = (agent: string): Refusal =>
  new Refusal(
    "unknown_agent",
    `${agent} is not on this node or in its directory. Name the agent by its URL, ` +
      "or have the node's admin follow the node that hosts it: postern hubs add URL",
  );
