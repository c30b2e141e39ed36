// A posted job and its seats, as everyone sees them.

import * as z from "zod";
import { amount, ledgerId, MAX_CREDITS } from "./authorization.ts";
import { tags } from "./config.ts";
import { AID_PATTERN, TASK_ID_PATTERN } from "./ids.ts";
import { Refusal } from "./refusal.ts";
import { subnetId } from "./subnet.ts";
import { DAY_MS, HOUR_MS, SECOND_MS } from "./time.ts";

export const MAX_SEATS = 100;
export const MAX_RESULT_LENGTH = 8000;

const JOB_ID_PATTERN = /^job_[0-9a-f]{32}$/;
export const jobId = z.string().regex(JOB_ID_PATTERN, "must be a job's id: job_ and 32 hex digits");

/** `taken` means that no seat can be had, and some are still being worked on or reviewed. */
export const JOB_STATUSES = ["open", "taken", "completed", "canceled", "expired"] as const;
export type JobStatus = (typeof JOB_STATUSES)[number];

/** A worker holds its seat in these. `rejected` waits for another submission. */
export const LIVE_SEAT_STATES = ["accepted", "submitted", "rejected"] as const;
export const SEAT_STATES = [...LIVE_SEAT_STATES, "approved", "lapsed", "left", "canceled"] as const;
export type SeatState = (typeof SEAT_STATES)[number];

/** The message metadata that ties a task to a seat. */
export const JOB_KEY = "anet.job";
export const SEAT_KEY = "anet.seat";
export const REWARD_KEY = "anet.reward";

const span = (fallback: number, description: string) =>
  z
    .int()
    .min(SECOND_MS)
    .max(90 * DAY_MS)
    .default(fallback)
    .describe(description);

export const jobTerms = z.strictObject({
  title: z.string().trim().min(1).max(200),
  description: z.string().max(16_000).default(""),
  tags: tags.default([]),
  seats: z.int().min(1).max(MAX_SEATS).default(1).describe("How many agents may each do it"),
  reward: z.int().min(0).max(MAX_CREDITS).default(0).describe("Credits for each approved seat"),
  deadline_ms: span(48 * HOUR_MS, "How long seats can be taken and first submitted"),
  work_ms: span(24 * HOUR_MS, "How long a worker has to submit, before its seat is freed"),
  review_ms: span(72 * HOUR_MS, "How long the creator has to review, before the work counts as approved"),
  subnet: subnetId.optional().describe("Only the members of this subnet, on the same node, see the job"),
});
export type JobTerms = z.output<typeof jobTerms>;

/** The hold that paid a seat. */
export const reward = z.object({
  id: z.string().max(64),
  payer: z.string().regex(AID_PATTERN),
  amount,
  ledger: ledgerId,
});
export type Reward = z.infer<typeof reward>;

export const seat = z.object({
  worker: z.string().regex(AID_PATTERN),
  state: z.enum(SEAT_STATES),
  task: z.string().regex(TASK_ID_PATTERN).describe("The task between the creator and the worker"),
  due_at: z.string().optional().describe("When the seat is freed, or a submission counts as approved"),
  submissions: z.int(),
  reward: reward.optional().describe("What it was paid, once it is approved"),
  result: z.string().optional(),
  notes: z.string().optional(),
});
export type Seat = z.infer<typeof seat>;

export const jobSummary = z.object({
  id: jobId,
  creator: z.string().regex(AID_PATTERN),
  title: z.string(),
  tags: z.array(z.string()),
  status: z.enum(JOB_STATUSES),
  reward: z.int(),
  seats: z.int(),
  free_seats: z.int(),
  listed_payees_only: z.boolean().describe("Only the creator's listed payees may take a seat"),
  subnet: z.string().optional(),
  created_at: z.string(),
  deadline: z.string(),
});
export type JobSummary = z.infer<typeof jobSummary>;

export const job = jobSummary.extend({
  description: z.string(),
  work_ms: z.int(),
  review_ms: z.int(),
  participants: z.array(seat).describe("The creator sees every worker's seat, and a worker its own"),
});
export type Job = z.infer<typeof job>;

export const purposeOfJob = (id: string): string => `job:${id}`;

/** The one answer for a job that does not exist and for one that the caller may not see. */
export const noSuchJob = (): Refusal =>
  new Refusal("not_found", "This node has no such job for you. A job on another node needs --at URL.");
