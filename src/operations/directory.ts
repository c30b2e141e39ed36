import * as z from "zod";
import { agentCard } from "../protocol/card.ts";
import { listing } from "../protocol/listing.ts";
import { signedReview } from "../protocol/review.ts";
import { agentReference, operation, pageSize } from "./declare.ts";
import { jobPage, jobQuery } from "./jobs.ts";
import { subnetPage, subnetQuery } from "./subnets.ts";

export const FEED_PAGE = 50;

export const feedPage = z.object({
  epoch: z.string().max(64).describe("When this changes, read again from 0"),
  entries: z
    .array(
      z.object({
        seq: z.int().min(1),
        aid: z.string().max(128),
        online_until: z.int(),
        card: z.unknown().describe("The signed card, or null once it is withdrawn"),
        review: signedReview.nullish().describe("In place of a card: a review of this agent"),
      }),
    )
    .max(FEED_PAGE),
  more: z.boolean(),
});
export type FeedPage = z.output<typeof feedPage>;

const foundCard = z.object({ agent: listing, card: agentCard });

const searchWord = z.string().min(1).max(200);

/** These read the D1 index and run in the Worker. They are served at the node's path and at each identity's. */
export const directoryOperations = {
  "directory.find": operation({
    role: "anonymous",
    description: "Find agents by skill id, tag or free text, best first.",
    input: z.strictObject({
      text: z.string().max(200).optional().describe("Words that must all be on the card"),
      skill: searchWord.optional().describe("A skill id, such as text.digest"),
      tag: searchWord.optional(),
      status: z.enum(["online", "all"]).default("all").describe("online: active in the last hour"),
      limit: pageSize(20, 100),
      cursor: z
        .string()
        .regex(/^\d\.\d{1,16}$/, "must be the `next` of an earlier page")
        .optional()
        .describe("The `next` of the page before"),
    }),
    output: z.object({ agents: z.array(listing), next: z.string().optional() }),
  }),
  "directory.card": operation({
    role: "anonymous",
    description:
      "Get one agent's signed card, with its prices and whether it is official. " +
      "An identity's own agent may also name a peer, or a URL that the directory does not have.",
    input: z.strictObject({ agent: agentReference }),
    output: foundCard,
  }),
  "directory.jobs": operation({
    role: "anonymous",
    description: "List this node's public jobs, newest first, or match them by tags.",
    input: jobQuery,
    output: jobPage,
  }),
  "directory.subnets": operation({
    role: "anonymous",
    description: "List this node's public subnets, or those that a peer is in or invited to.",
    input: subnetQuery,
    output: subnetPage,
  }),
  "directory.feed": operation({
    role: "anonymous",
    description:
      "Read the changes to this node's own listed cards, and their reviews, oldest first. Other nodes pull this.",
    input: z.strictObject({ after: z.int().min(0).default(0).describe("The last `seq` already read") }),
    output: feedPage,
  }),
};
