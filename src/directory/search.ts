// Reading the index.

import type { Input, Output } from "../operations/index.ts";
import type { AgentCard } from "../protocol/card.ts";
import { type Listing, PRESENCE_MS, PRESENCE_SLACK_MS } from "../protocol/listing.ts";
import type { Ratings } from "../protocol/review.ts";
import { HOUR_MS } from "../protocol/time.ts";
import { CARDS_RATINGS } from "./cards.ts";
import { exactTerm, KIND, queryWords } from "./terms.ts";

type Query = Input<"directory.find">;

interface Marks {
  source: string | null;
  online_until: number | null;
  official: number;
  /** As JSON. */
  ratings: string | null;
}

const marksFor = (id: string) => `
  EXISTS (SELECT 1 FROM signals WHERE signals.id = ${id} AND name = 'official') AS official,
  (SELECT json_object('count', count, 'mean', round(1.0 * total / count, 2), 'reviewers', reviewers)
    FROM ${CARDS_RATINGS}) AS ratings`;

const marksOf = ({ source, online_until, official, ratings }: Marks) => ({
  official: official === 1,
  online: (online_until ?? 0) > Date.now(),
  reviews: ratings ? (JSON.parse(ratings) as Ratings) : undefined,
  hub: source || undefined,
});

type Row = Marks & { summary: string };

const LISTING = `summary, source, online_until, ${marksFor("cards.id")}`;

const listingOf = (row: Row): Listing => ({ ...JSON.parse(row.summary), ...marksOf(row) });

const anyOf = (terms: string[]) => `(${terms.map((term) => `"${term}"`).join(" OR ")})`;
const allOf = (terms: string[]) => `(${terms.map((term) => `"${term}"`).join(" AND ")})`;

/** Presence is indexed by the hour in which it ends. */
function onlineTerms(now: number): string[] {
  const hours = Math.ceil((PRESENCE_MS + PRESENCE_SLACK_MS) / HOUR_MS) + 1;
  return Array.from({ length: hours }, (_, ahead) => KIND.onlineHour + (Math.floor(now / HOUR_MS) + ahead));
}

/** The matches in tiers: cards with every word in their name, skills or tags, and then the others. */
function tiersOf({ text = "", skill, tag, status }: Query, now: number): string[] {
  const filters = [
    ...(skill ? [allOf([exactTerm("skill", skill)])] : []),
    ...(tag ? [allOf([exactTerm("tag", tag)])] : []),
    ...(status === "online" ? [anyOf(onlineTerms(now))] : []),
  ];
  if (!text.trim()) return [filters.join(" AND ") || allOf([KIND.every])];
  const words = queryWords(text);
  if (words.length === 0) return [];
  const [headline, anywhere] = [KIND.headline, KIND.word].map((kind) =>
    allOf(words.map((word) => kind + word)),
  );
  return [headline, `(${anywhere} NOT ${headline})`].map((match) => [match, ...filters].join(" AND "));
}

const MATCHES = `
  SELECT position, ${LISTING}
  FROM search CROSS JOIN cards ON position = search.rowid
  WHERE search MATCH ? AND search.rowid > CAST(? AS INTEGER) AND online_until > ?
  ORDER BY search.rowid LIMIT ?`;

export async function findAgents(db: D1Database, query: Query): Promise<Output<"directory.find">> {
  const now = Date.now();
  const [firstTier = 0, after = 0] = query.cursor?.split(".").map(Number) ?? [];
  const found: { cursor: string; agent: Listing }[] = [];
  for (const [tier, match] of tiersOf(query, now).entries()) {
    const wanted = query.limit + 1 - found.length;
    if (tier < firstTier || wanted === 0) continue;
    const { results } = await db
      .prepare(MATCHES)
      .bind(match, tier === firstTier ? after : 0, query.status === "online" ? now : -1, wanted)
      .all<Row & { position: number }>();
    for (const row of results)
      found.push({
        cursor: `${tier}.${row.position}`,
        agent: listingOf(row),
      });
  }
  const page = found.slice(0, query.limit);
  return {
    agents: page.map(({ agent }) => agent),
    next: found.length > page.length ? page.at(-1)?.cursor : undefined,
  };
}

const CHEAPEST = `
  SELECT ${LISTING} FROM offers CROSS JOIN cards ON n = offers.card
  WHERE slot = ? AND least <= ? AND online_until > ? ORDER BY listed_only, likely LIMIT ?`;

const AMONG = `
  SELECT ${LISTING} FROM cards CROSS JOIN offers ON offers.card = n AND slot = ?
  WHERE id IN (SELECT value FROM json_each(?))`;

/** The cheapest agents that can be asked for a slot under a ceiling. Those that take a stranger's call come first. */
export async function cheapestFor(
  db: D1Database,
  { skill, status, limit }: Pick<Query, "status" | "limit"> & { skill: string },
  ceiling: number,
): Promise<Listing[]> {
  const query = db.prepare(CHEAPEST).bind(skill, ceiling, status === "online" ? Date.now() : -1, limit);
  return (await query.all<Row>()).results.map(listingOf);
}

/** Those of these agents that serve a slot. */
export async function servingAmong(db: D1Database, slot: string, aids: string[]): Promise<Listing[]> {
  return (await db.prepare(AMONG).bind(slot, JSON.stringify(aids)).all<Row>()).results.map(listingOf);
}

/** What the index has under an AID or a stock agent's URL. An agent with no card here can still be official. */
export async function lookUp(db: D1Database, id: string) {
  const row = (await db
    .prepare(
      `SELECT card, source, online_until, ${marksFor("?1")} FROM (SELECT 1) LEFT JOIN cards ON id = ?1`,
    )
    .bind(id)
    .first()) as Marks & { card: string | null };
  return { card: row.card ? (JSON.parse(row.card) as AgentCard) : undefined, marks: marksOf(row) };
}

/** The addresses that identities of other nodes signed into their cards, with the keys that signed. */
export async function addressesOf(db: D1Database, aids: string[]) {
  const { results } = await db
    .prepare(
      `SELECT id, keys, summary ->> '$.url' AS url FROM cards
       WHERE id IN (SELECT value FROM json_each(?)) AND source <> ''`,
    )
    .bind(JSON.stringify(aids))
    .all<{ id: string; keys: string; url: string }>();
  return results;
}
