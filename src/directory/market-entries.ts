// From jobs and subnets to the entries of their index.
import type { Input } from "../operations/index.ts";
import type { JobSummary } from "../protocol/job.ts";
import type { Admission, Subnet } from "../protocol/subnet.ts";
import { exactTerm } from "./terms.ts";

export interface Entry {
  /** Unique, and its place in every list: the greatest comes first. */
  position: string;
  /** With none, the entry is removed. */
  terms: string[];
  summary: object;
}

const POSITIONS = "SELECT value ->> 'position' FROM json_each(?)";

/** One batch, each statement bound to the same JSON array of entries. */
export const WRITE_ENTRIES = [
  `DELETE FROM market_terms WHERE (term, position) IN (
     SELECT value, position FROM market, json_each(terms) WHERE position IN (${POSITIONS}))`,
  `DELETE FROM market WHERE position IN (${POSITIONS})`,
  `INSERT INTO market SELECT value ->> 'position', value -> 'terms', value -> 'summary'
   FROM json_each(?) WHERE json_array_length(value, '$.terms') > 0`,
  `INSERT OR IGNORE INTO market_terms SELECT term.value, entry.value ->> 'position'
   FROM json_each(?) AS entry, json_each(entry.value, '$.terms') AS term`,
];

/** A subnet's jobs are in its own lists alone, which are read only once the subnet has agreed. */
export const jobTerm = (
  { status, subnet = "" }: Pick<JobSummary, "status" | "subnet">,
  tag?: string,
): string => `jobs/${subnet}/${status}/${tag ? exactTerm("tag", tag) : ""}`;

export const jobEntry = (job: JobSummary): Entry => ({
  position: `${job.created_at}/${job.id}`,
  terms: [jobTerm(job), ...job.tags.map((tag) => jobTerm(job, tag))],
  summary: job,
});

type Placed = Pick<Subnet, "id" | "parent" | "private">;

/** A subnet's entries hold nothing but its id. */
export const subnetEntry = ({ id, parent, private: hidden }: Placed): Entry => ({
  position: id,
  terms: hidden ? [] : ["public", ...(parent ? [`public/${parent}`] : [])],
  summary: { id },
});

export function admissionEntry(
  { id, parent, private: hidden }: Placed,
  { aid, state }: Pick<Admission, "aid" | "state">,
): Entry {
  const lists = [`${state}/${aid}`, ...(parent && hidden ? [`private/${parent}/${aid}`] : [])];
  return {
    position: `${id}/${aid}`,
    terms: state === "member" || state === "invited" ? lists : [],
    summary: { id },
  };
}

export function subnetTerms({ scope, parent }: Input<"directory.subnets">, aid = ""): string[] {
  if (parent) return [`public/${parent}`, `private/${parent}/${aid}`];
  return [{ public: "public", mine: `member/${aid}`, invited: `invited/${aid}` }[scope]];
}
