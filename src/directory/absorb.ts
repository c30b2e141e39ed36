// Taking in one page of another node's cards.

import type { FeedPage } from "../operations/directory.ts";
import { agentCard, verifyCard } from "../protocol/card.ts";
import { extendsHistory, verifyKeyHistory } from "../protocol/key-history.ts";
import { PRESENCE_MS, PRESENCE_SLACK_MS, signedAddress } from "../protocol/listing.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";
import { type CardRow, digestOf, type Entry, OWN, putting, removing, rowOf } from "./cards.ts";
import { checkPulled, counting } from "./reviews.ts";

type Offered = FeedPage["entries"][number];

export interface Pulled extends Pick<FeedPage, "entries" | "more"> {
  source: string;
  /** The cursor that the page was asked for with. */
  after: number;
}

export interface Absorbed {
  added: number;
  removed: number;
  /** Why each card or review that was left out was. */
  problems: string[];
}

interface Held {
  id: string;
  source: string;
  seq: number;
  digest: string;
  keys: string | null;
  updated_at: number | null;
}

/** A source speaks only for the agents at its own origin. The one card that needs no signature is the source's own. */
function checked(source: string, { aid, seq, online_until, card: given }: Offered): Entry {
  const card = validate(agentCard, given, "not_verified");
  const identity = verifyCard(card);
  if ((identity?.aid ?? source) !== aid)
    throw notVerified("The card is not signed by the AID that it is listed under.");
  const { origin } = identity ? signedAddress(card, identity) : new URL(source);
  if (origin !== new URL(source).origin) throw notVerified(`The card gives an address at ${origin}.`);
  const onlineUntil = Math.min(online_until, Date.now() + PRESENCE_MS + PRESENCE_SLACK_MS);
  return { card, identity, source, seq, onlineUntil: Math.max(0, onlineUntil) };
}

/** Only the identity's own signature moves its entry from one source to another. */
function replaces({ card, identity, source }: Entry, held: Held | undefined): boolean {
  if (!held?.keys || !identity) return true;
  const heldKeys = verifyKeyHistory(held.keys);
  if (held.source === OWN || !extendsHistory(identity.history, heldKeys)) return false;
  if (held.source === source) return true;
  // An agent that was added by its URL passes to its node's feed, which also tells its presence.
  if (held.digest === digestOf(card)) return source === new URL(source).origin;
  return (
    identity.history.events.length > heldKeys.events.length || identity.updated_at > (held.updated_at ?? 0)
  );
}

/**
 * A page is the whole truth about its stretch of the feed. So whatever is held from that stretch and is not
 * on the page has gone, and reading again from 0 heals the index while writing only what was wrong.
 */
const GONE = `n IN (
    SELECT n FROM cards WHERE source = ?1 AND seq > ?2 AND seq <= ?3
    UNION ALL SELECT n FROM cards WHERE +source = ?1 AND id IN (SELECT value FROM json_each(?4))
  ) AND id NOT IN (SELECT value FROM json_each(?5))`;

export async function absorbPage(
  db: D1Database,
  { source, after, entries, more }: Pulled,
): Promise<Absorbed> {
  const offered = new Map(entries.filter(({ review }) => !review).map((entry) => [entry.aid, entry]));
  const ids = JSON.stringify([...offered.keys()]);
  const { results } = await db
    .prepare(
      "SELECT id, source, seq, digest, keys, updated_at FROM cards WHERE id IN (SELECT value FROM json_each(?))",
    )
    .bind(JSON.stringify(entries.map(({ aid }) => aid)))
    .all<Held>();

  const rows: CardRow[] = [];
  const kept: string[] = [];
  const problems: string[] = [];
  let added = 0;
  for (const [id, offer] of offered) {
    if (offer.card === null) continue;
    const held = results.find((row) => row.id === id);
    const isOurs = held?.source === source;
    try {
      if (!isOurs || held.seq !== offer.seq || held.digest !== digestOf(offer.card)) {
        const entry = checked(source, offer);
        if (replaces(entry, held)) {
          rows.push(rowOf(entry));
          if (!isOurs) added += 1;
        }
      }
      kept.push(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(`${id}: ${error.message}`);
    }
  }

  const { reviews, problems: leftOut } = checkPulled(
    entries,
    (aid) => [...rows, ...results].find(({ id }) => id === aid)?.keys,
  );
  const through = more ? entries.at(-1)?.seq : Number.MAX_SAFE_INTEGER;
  const done = await db.batch([
    ...(rows.length > 0 ? putting(db, rows) : []),
    ...counting(db, source, reviews),
    ...removing(db, GONE, source, after, through, ids, JSON.stringify(kept)),
  ]);
  return { added, removed: done.at(-1)?.results.length ?? 0, problems: [...problems, ...leftOut] };
}

const REMOVED_AT_ONCE = 1000;

/** Removes some of a source's cards. False once none is left. */
export async function dropSome(db: D1Database, source: string): Promise<boolean> {
  const some = `n IN (SELECT n FROM cards WHERE source = ? ORDER BY seq, n LIMIT ${REMOVED_AT_ONCE})`;
  const done = await db.batch(removing(db, some, source));
  return done.at(-1)?.results.length === REMOVED_AT_ONCE;
}

export const countCards = async (db: D1Database, source: string): Promise<number> =>
  Number(
    await db.prepare("SELECT count(*) AS cards FROM cards WHERE source = ?").bind(source).first("cards"),
  );
