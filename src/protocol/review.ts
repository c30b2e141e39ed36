// A review is signed by a task's requester and carries its provider's receipt, so neither can make one alone.
import * as z from "zod";
import { KIB } from "./bytes.ts";
import type { KeyHistory } from "./key-history.ts";
import { type ReceiptClaims, verifyReceipt } from "./receipt.ts";
import { notVerified } from "./refusal.ts";
import { statementKind } from "./statement.ts";

export const signedReview = z.string().max(64 * KIB);

export const opinion = {
  rating: z.int().min(1).max(5),
  text: z.string().max(1000).optional(),
};

const reviewClaims = z.object({ iss: z.string(), iat: z.int(), ...opinion, receipt: z.string() });

export const reviewStatements = statementKind("review", "requester", reviewClaims);

export const review = z.object({
  provider: z.string(),
  reviewer: z.string(),
  task: z.string(),
  skill: z.string().optional(),
  ...opinion,
  signed: signedReview.describe("The reviewer's JWS, which holds the provider's receipt"),
});
export type Review = z.output<typeof review>;

export const ratings = z.object({
  count: z.int(),
  mean: z.number(),
  reviewers: z.int().describe("Distinct AIDs"),
});
export type Ratings = z.output<typeof ratings>;

/** Why this agent may not review the task of this receipt. */
export function barToReview({ iss, sub, state }: ReceiptClaims, reviewer: string): string | undefined {
  if (sub !== reviewer) return "Only a task's requester reviews it.";
  if (iss === reviewer) return "Nobody reviews their own work.";
  // A caller can have a task turned down or cancel it at will, and has then seen no work.
  return state === "completed" || state === "failed"
    ? undefined
    : `Only a task that completed or failed is reviewed, and this one was ${state}.`;
}

/** `known` is the provider's key history from another source; it exposes a key retired since. */
export function verifyReview(signed: string, known?: KeyHistory): Review {
  const { iss: reviewer, rating, text, receipt } = reviewStatements.verify(signed).claims;
  const { claims } = verifyReceipt(receipt, known);
  const bar = barToReview(claims, reviewer);
  if (bar) throw notVerified(bar);
  return { provider: claims.iss, reviewer, task: claims.task, skill: claims.skill, rating, text, signed };
}

/** Every agent starts as if this many reviewers had given it the middle rating. */
export const PRIOR = { reviewers: 2, rating: 3 };

/** From -2 to 2, and 0 with no reviews. It grows with the reviewers, not with how often each has written. */
export const standingOf = (given: Ratings | undefined): number =>
  given ? ((given.mean - PRIOR.rating) * given.reviewers) / (given.reviewers + PRIOR.reviewers) : 0;
