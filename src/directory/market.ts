// The index of jobs and subnets. Each filter is a term with its own ordered list, so a page reads a page.
import type { Input, Output } from "../operations/index.ts";
import type { JobSummary } from "../protocol/job.ts";
import { type Entry, jobTerm } from "./market-entries.ts";

export function indexing(db: D1Database, { position, terms, summary }: Entry): D1PreparedStatement[] {
  const listed = JSON.stringify([...new Set(terms)]);
  const unlist = db
    .prepare(
      `DELETE FROM market_terms WHERE position = ?1
       AND term IN (SELECT value FROM market, json_each(market.terms) WHERE market.position = ?1)`,
    )
    .bind(position);
  if (terms.length === 0) return [unlist, db.prepare("DELETE FROM market WHERE position = ?").bind(position)];
  return [
    unlist,
    db.prepare("REPLACE INTO market VALUES (?, ?, ?)").bind(position, listed, JSON.stringify(summary)),
    db.prepare("INSERT INTO market_terms SELECT value, ? FROM json_each(?)").bind(position, listed),
  ];
}

/** One query for any number of terms, which takes the head of each one's list and merges those. */
const UNDER_ANY = `
  SELECT position, summary FROM market WHERE position IN (
    SELECT head.value FROM json_each(?1) AS wanted, json_each((
      SELECT json_group_array(position) FROM (
        SELECT position FROM market_terms WHERE term = wanted.value AND position < ?2
        ORDER BY position DESC LIMIT ?3))) AS head)
  ORDER BY position DESC LIMIT ?3`;

/** Sorts after every position. */
const TOP = "~";

export async function entriesUnder<Summary>(
  db: D1Database,
  terms: string[],
  { limit, cursor = TOP }: { limit: number; cursor?: string },
): Promise<{ found: Summary[]; next?: string }> {
  const { results } = await db
    .prepare(UNDER_ANY)
    .bind(JSON.stringify(terms), cursor, limit + 1)
    .all<{ position: string; summary: string }>();
  return {
    found: results.slice(0, limit).map(({ summary }) => JSON.parse(summary)),
    next: results.length > limit ? results[limit - 1]?.position : undefined,
  };
}

export async function findJobs(
  db: D1Database,
  query: Input<"directory.jobs">,
): Promise<Output<"directory.jobs">> {
  const terms = query.tags.length > 0 ? query.tags.map((tag) => jobTerm(query, tag)) : [jobTerm(query)];
  const { found, next } = await entriesUnder<JobSummary>(db, terms, query);
  return { jobs: found, next };
}
