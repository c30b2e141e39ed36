// Reviews in the index. Each counts once for its source, and an agent's totals follow in the same batch.
import type { FeedPage } from "../operations/directory.ts";
import { verifyKeyHistory } from "../protocol/key-history.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { type Review, verifyReview } from "../protocol/review.ts";
import { reindexing } from "./cards.ts";

const GIVEN = `
  SELECT value ->> 0 AS id, value ->> 1 AS reviewer, value ->> 2 AS task, value ->> 3 AS rating
  FROM json_each(?1)`;

const BY_THE_SAME = `
  SELECT 1 FROM reviews WHERE reviews.id = given.id AND source = ?2 AND reviews.reviewer = given.reviewer`;

/** Adds to the totals and never recounts, so a review costs the same however many came before it. */
const TOTAL = `
  INSERT INTO ratings
  SELECT id, ?2, count(*), sum(rating), count(DISTINCT iif(EXISTS (${BY_THE_SAME}), NULL, reviewer))
  FROM (${GIVEN}) AS given WHERE NOT EXISTS (${BY_THE_SAME} AND reviews.task = given.task) GROUP BY id
  ON CONFLICT (id, source) DO UPDATE SET
    count = count + excluded.count, total = total + excluded.total, reviewers = reviewers + excluded.reviewers`;

const NOTE = `INSERT OR IGNORE INTO reviews SELECT id, ?2, reviewer, task FROM (${GIVEN})`;

/** For reviews that have been verified. Of two for one receipt, the first stands. */
export function counting(db: D1Database, source: string, reviews: Review[]): D1PreparedStatement[] {
  if (reviews.length === 0) return [];
  const byReceipt = Map.groupBy(reviews, ({ provider, reviewer, task }) => `${provider} ${reviewer} ${task}`);
  const firsts = [...byReceipt.values()].flatMap((same) => same.slice(0, 1));
  const given = JSON.stringify(
    firsts.map(({ provider, reviewer, task, rating }) => [provider, reviewer, task, rating]),
  );
  const ids = [...new Set(firsts.map(({ provider }) => provider))];
  return [
    ...reindexing(db, ids, db.prepare(TOTAL).bind(given, source)),
    db.prepare(NOTE).bind(given, source),
  ];
}

/** The reviews on a pulled page that hold, and why each of the others does not. */
export function checkPulled(
  entries: FeedPage["entries"],
  keysOf: (aid: string) => string | null | undefined,
) {
  const reviews: Review[] = [];
  const problems: string[] = [];
  for (const { aid, review: signed } of entries) {
    if (!signed) continue;
    try {
      const keys = keysOf(aid);
      const review = verifyReview(signed, keys ? verifyKeyHistory(keys) : undefined);
      if (review.provider !== aid) throw notVerified("The review is of another agent.");
      if (review.task.length > 128) throw notVerified("The review's receipt names no task.");
      reviews.push(review);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problems.push(`${aid}: ${error.message}`);
    }
  }
  return { reviews, problems };
}
