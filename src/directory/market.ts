// The index of jobs and subnets. Each filter is a term with its own ordered list, so a page reads a page.
import type { Input, Output } from "../operations/index.ts";
import type { JobSummary } from "../protocol/job.ts";
import { type Entry, jobTerm, WRITE_ENTRIES } from "./market-entries.ts";

export async function writeEntries(db: D1Database, entries: Entry[]): Promise<void> {
  const json = JSON.stringify(entries);
  await db.batch(WRITE_ENTRIES.map((statement) => db.prepare(statement).bind(json)));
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
  subnet?: string,
): Promise<Output<"directory.jobs">> {
  const list = { status: query.status, subnet };
  const terms = query.tags.length > 0 ? query.tags.map((tag) => jobTerm(list, tag)) : [jobTerm(list)];
  const { found, next } = await entriesUnder<JobSummary>(db, terms, query);
  return { jobs: found, next };
}
