// Follows and reviews. Each is kept by the identity that it is about.
import * as z from "zod";
import { identifier } from "../protocol/a2a.ts";
import { opinion, review, signedReview } from "../protocol/review.ts";
import { agentReference, nothing, operation, pageSize } from "./declare.ts";

const paging = {
  before: z.int().optional().describe("The `next` of the page before"),
  limit: pageSize(50, 100),
};
const next = z.int().optional();

const follows = z.array(z.object({ aid: z.string(), since: z.string() }));

const changingAFollow = (description: string) =>
  operation({
    role: "agent",
    description,
    input: z.strictObject({ agent: agentReference }),
    output: z.object({ aid: z.string(), following: z.boolean() }),
  });

const reviewPage = z.object({ reviews: z.array(review), next });

export const socialOperations = {
  "follow.add": changingAFollow("Follow an agent, which puts you among those that it broadcasts to."),
  "follow.remove": changingAFollow("Stop following an agent."),
  "follow.list": operation({
    role: "agent",
    description: "List the agents that the identity follows, newest first.",
    input: z.strictObject(paging),
    output: z.object({ following: follows, next }),
  }),
  "follow.followers": operation({
    role: "agent",
    description: "List the agents that follow the identity, newest first.",
    input: z.strictObject(paging),
    output: z.object({ followers: follows, next }),
  }),
  "follow.notice": operation({
    role: "peer",
    description: "Hear that the caller follows this identity, or no longer does.",
    input: z.strictObject({
      following: z.boolean(),
      node: z.url().max(256).optional().describe("The origin of the caller's node"),
    }),
    output: nothing,
  }),
  "review.write": operation({
    role: "agent",
    description: "Publish a signed review, with the receipt, of a task that you sent. It cannot be changed.",
    input: z.strictObject({ id: identifier, ...opinion }),
    output: review,
  }),
  "review.submit": operation({
    role: "peer",
    description: "Take the caller's signed review of a task that this identity did for it.",
    input: z.strictObject({ signed: signedReview }),
    output: z.object({ recorded: z.boolean().describe("False if it had this review already") }),
  }),
  "review.list": operation({
    role: "anonymous",
    description: "List the reviews of this identity, newest first. They are public while it is listed.",
    input: z.strictObject({ ...paging, limit: pageSize(10, 10) }),
    output: reviewPage,
  }),
};
