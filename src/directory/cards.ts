// Writing cards. Each change is a few statements however many cards it covers: the free plan allows 50 a request.
import type { AgentCard, CardIdentity } from "../protocol/card.ts";
import { sha256 } from "../protocol/crypto.ts";
import { summarize } from "../protocol/listing.ts";
import { PRIOR } from "../protocol/review.ts";
import { HOUR_MS } from "../protocol/time.ts";
import { offersOf, pricing } from "./offers.ts";
import { KIND, termsOf } from "./terms.ts";

/** The source of this node's own cards. */
export const OWN = "";

/** An agent's rank is the sum of its signals' points and its standing. Give others less than `verified` in all. */
export const POINTS = { official: 400_000, verified: 200_000, review: 10_000 } as const;
const MOST_POINTS = 1_000_000;

export interface Entry {
  card: AgentCard;
  /** Present once the card's signature has been checked. */
  identity: CardIdentity | undefined;
  source: string;
  seq: number;
  onlineUntil: number;
}

const idOf = ({ identity, source }: Entry): string => identity?.aid ?? source;

export const digestOf = (card: unknown): string => sha256(JSON.stringify(card));

export function rowOf(entry: Entry) {
  const { card, identity, source, seq, onlineUntil } = entry;
  const summary = summarize(card, identity, source);
  return {
    id: idOf(entry),
    source,
    seq,
    online_until: onlineUntil,
    digest: digestOf(card),
    keys: identity?.history.encoded,
    updated_at: identity?.updated_at,
    summary,
    offers: offersOf(summary),
    terms: termsOf(card, summary.tags),
    card,
  };
}
export type CardRow = ReturnType<typeof rowOf>;

const CHANGING = [
  "source",
  "seq",
  "online_until",
  "digest",
  "keys",
  "updated_at",
  "summary",
  "terms",
  "card",
];

const UPSERT = `
  INSERT INTO cards (id, ${CHANGING})
  SELECT value ->> 'id', ${CHANGING.map((column) => `value ->> '${column}'`)} FROM json_each(?) WHERE true
  ON CONFLICT (id) DO UPDATE SET ${CHANGING.map((column) => `${column} = excluded.${column}`)}
  WHERE source <> '${OWN}' OR excluded.source = '${OWN}'`;

const unindexing = (which: string) =>
  `DELETE FROM search WHERE rowid IN (SELECT position FROM cards WHERE ${which})`;

const WITH_ID = "id IN (SELECT value FROM json_each(?))";

/**
 * Only an agent's own node knows that a task was work, and which of its reviews came first. The source of a
 * card that was added by its URL starts with that node's origin.
 */
export const CARDS_RATINGS = `ratings
  WHERE ratings.id = cards.id AND instr(cards.source || '/', ratings.source || '/') = 1`;

/** `standingOf`, in points. */
const STANDING = `
  SELECT CAST(${POINTS.review} * (1.0 * total / count - ${PRIOR.rating})
    * reviewers / (reviewers + ${PRIOR.reviewers}) AS INTEGER) FROM ${CARDS_RATINGS}`;

/** Rank goes in the rowid's high bits, so the index yields the best first and a search stops at a full page. */
const RANK = `
  UPDATE cards SET position = n + ((${MOST_POINTS} - (keys IS NOT NULL) * ${POINTS.verified}
    - coalesce((${STANDING}), 0)
    - (SELECT coalesce(sum(points), 0) FROM signals WHERE signals.id = cards.id)) << 32)
  WHERE ${WITH_ID}`;

const INDEX = `
  INSERT INTO search (rowid, terms)
  SELECT position, terms || ' ${KIND.onlineHour}' || (online_until / ${HOUR_MS}) FROM cards WHERE ${WITH_ID}
  ORDER BY position`;

/** Surrounds a change to these agents with what keeps the search table in step. */
export function reindexing(
  db: D1Database,
  ids: string[],
  change: D1PreparedStatement,
): D1PreparedStatement[] {
  const forIds = (statement: string) => db.prepare(statement).bind(JSON.stringify(ids));
  return [forIds(unindexing(WITH_ID)), change, forIds(RANK), forIds(INDEX)];
}

/** A card of this node's own is never replaced by one from elsewhere. */
export const putting = (db: D1Database, rows: CardRow[]): D1PreparedStatement[] => [
  ...reindexing(
    db,
    rows.map(({ id }) => id),
    db.prepare(UPSERT).bind(JSON.stringify(rows)),
  ),
  ...pricing(db, rows),
];

/** `which` is a condition on `cards`. The last statement returns a row for each card removed. */
export const removing = (db: D1Database, which: string, ...values: unknown[]): D1PreparedStatement[] =>
  [
    unindexing(which),
    `DELETE FROM offers WHERE card IN (SELECT n FROM cards WHERE ${which})`,
    `DELETE FROM cards WHERE ${which} RETURNING n`,
  ].map((statement) => db.prepare(statement).bind(...values));

/** Gives each of these agents a signal's points; 0 takes the signal away. */
export async function setSignal(db: D1Database, name: string, ids: string[], points: number): Promise<void> {
  const change = points
    ? db
        .prepare("INSERT OR REPLACE INTO signals SELECT value, ?, ? FROM json_each(?)")
        .bind(name, points, JSON.stringify(ids))
    : db.prepare(`DELETE FROM signals WHERE name = ? AND ${WITH_ID}`).bind(name, JSON.stringify(ids));
  await db.batch(reindexing(db, ids, change));
}
