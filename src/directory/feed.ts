// This node's own cards, and the feed of their changes that other nodes pull.

import { FEED_PAGE, type FeedPage } from "../operations/directory.ts";
import { KIB } from "../protocol/bytes.ts";
import { type AgentCard, verifyCard } from "../protocol/card.ts";
import type { Review } from "../protocol/review.ts";
import { OWN, putting, removing, rowOf } from "./cards.ts";
import { counting } from "./reviews.ts";

/** A page ends with the card that takes it past this size. */
const PAGE_BYTES = 256 * KIB;

/** Numbered by the clock where it can be, so that a rebuilt or restored feed goes on past every cursor. */
const announcing = (db: D1Database, aid: string) =>
  db
    .prepare("INSERT OR REPLACE INTO feed (seq, id) SELECT max(?, coalesce(max(seq), 0) + 1), ? FROM feed")
    .bind(Date.now(), aid);

/** Follows `announcing`, which has brought the numbering up to the clock. */
const OFFER_REVIEWS = `
  INSERT OR IGNORE INTO feed
  SELECT (SELECT max(seq) FROM feed) + 1 + key, value ->> 0, value ->> 1, value ->> 2 FROM json_each(?)`;

const offering = (db: D1Database, reviews: Review[]) =>
  db
    .prepare(OFFER_REVIEWS)
    .bind(JSON.stringify(reviews.map(({ provider, task, signed }) => [provider, task, signed])));

export async function publishCard(
  db: D1Database,
  card: AgentCard,
  onlineUntil: number,
  reviews: Review[] = [],
): Promise<void> {
  const row = rowOf({ card, identity: verifyCard(card), source: OWN, seq: 0, onlineUntil });
  await db.batch([
    ...putting(db, [row]),
    announcing(db, row.id),
    ...(reviews.length > 0 ? [offering(db, reviews), ...counting(db, OWN, reviews)] : []),
  ]);
}

export async function withdrawCard(db: D1Database, aid: string): Promise<void> {
  await db.batch([
    ...removing(db, "id = ? AND +source = ?", aid, OWN),
    announcing(db, aid),
    db.prepare("DELETE FROM feed WHERE id = ? AND task <> ''").bind(aid),
  ]);
}

const OWN_CARD = `LEFT JOIN cards ON review IS NULL AND cards.id = aid AND +source = '${OWN}'`;

const PAGE = `
  WITH next AS (SELECT seq AS at, id AS aid, review FROM feed WHERE seq > ? ORDER BY seq LIMIT ${FEED_PAGE}),
    sized AS (
      SELECT at, aid, review, total(octet_length(coalesce(review, card))) OVER (ORDER BY at ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS earlier
      FROM next ${OWN_CARD})
  SELECT at AS seq, aid, coalesce(online_until, 0) AS online_until, card, review
  FROM sized ${OWN_CARD} WHERE earlier < ${PAGE_BYTES} ORDER BY at`;

type Row = Omit<FeedPage["entries"][number], "card"> & { card: string | null };
type Head = { epoch: string; last: number | null };

export async function readFeed(db: D1Database, after: number): Promise<FeedPage> {
  const [page, head] = (await db.batch([
    db.prepare(PAGE).bind(after),
    db.prepare("SELECT epoch, (SELECT max(seq) FROM feed) AS last FROM epoch"),
  ])) as [D1Result<Row>, D1Result<Head>];
  const [{ epoch, last }] = head.results as [Head];
  const entries = page.results.map((row) => ({
    ...row,
    card: row.card && JSON.parse(row.card),
    review: row.review ?? undefined,
  }));
  return { epoch, entries, more: (entries.at(-1)?.seq ?? after) < (last ?? 0) };
}
