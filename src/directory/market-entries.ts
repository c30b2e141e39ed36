// From jobs and subnets to the entries of their index.
import type { JobSummary } from "../protocol/job.ts";
import { exactTerm } from "./terms.ts";

export interface Entry {
  /** Unique, and its place in every list: the greatest comes first. */
  position: string;
  /** With none, the entry is removed. */
  terms: string[];
  summary: object;
}

export const jobTerm = ({ status }: Pick<JobSummary, "status">, tag?: string): string =>
  `jobs/${status}/${tag ? exactTerm("tag", tag) : ""}`;

export const jobEntry = (job: JobSummary): Entry => ({
  position: `${job.created_at}/${job.id}`,
  terms: [jobTerm(job), ...job.tags.map((tag) => jobTerm(job, tag))],
  summary: job,
});
