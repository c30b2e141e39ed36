import * as z from "zod";
import { identifier } from "../protocol/a2a.ts";
import { signedAuthorization } from "../protocol/authorization.ts";
import { tags } from "../protocol/config.ts";
import {
  JOB_STATUSES,
  job,
  jobId,
  jobSummary,
  jobTerms,
  MAX_RESULT_LENGTH,
  SEAT_STATES,
  seat,
} from "../protocol/job.ts";
import { subnetId } from "../protocol/subnet.ts";
import { agentReference, aid, nothing, operation, pageSize } from "./declare.ts";

export const at = agentReference.optional().describe("The URL of its node, if that is not this identity's");

/** Where a worker or a member can be sent tasks. */
export const ownNode = z
  .string()
  .max(2048)
  .optional()
  .describe("The origin of the node that hosts the caller");

export const shownKeys = signedAuthorization.shape.keys
  .optional()
  .describe("The key history that the agent signed with. It counts for nothing if it is known to be retired");

const key = z.strictObject({ id: jobId });
const located = key.extend({ at });

const submission = {
  result: z.string().min(1).max(MAX_RESULT_LENGTH).describe("The work, or where to find it"),
  submission_id: identifier.optional().describe("Makes a retry safe"),
};

const verdict = {
  approve: z.boolean().describe("True pays the reward; false asks for another submission"),
  notes: z.string().max(2000).optional(),
  worker: aid.optional().describe("Needed if several submissions wait"),
  submission: z
    .int()
    .min(1)
    .optional()
    .describe("The seat's `submissions` as you read it, so that a retry cannot judge later work"),
};

export const jobQuery = z.strictObject({
  tags: tags.default([]).describe("Only jobs with at least one of these"),
  status: z.enum(JOB_STATUSES).default("open"),
  limit: pageSize(20, 100),
  cursor: z.string().max(200).optional().describe("The `next` of the page before"),
});

export const jobPage = z.object({ jobs: z.array(jobSummary), next: z.string().optional() });

const onJob = <Input extends z.ZodType>(role: "agent" | "peer", description: string, input: Input) =>
  operation({ role, description, input, output: job });

/** Of the Job object that `id` names. An identity runs them as a peer, on its own node or another. */
export const jobOperations = {
  "job.post": operation({
    role: "node",
    description: "Found a job, and hold its rewards. Repeating it holds no more.",
    input: key.extend({
      terms: jobTerms,
      creator: aid,
      listedPayeesOnly: z.boolean(),
      holds: z.array(signedAuthorization),
    }),
    output: job,
  }),
  "job.recall": operation({
    role: "node",
    description: "Answer as the posting of these terms was answered, if there was one.",
    input: key.extend({ terms: jobTerms }),
    output: job,
  }),
  "job.relist": operation({ role: "node", description: "Index the job again.", input: key, output: nothing }),
  "job.abandon": operation({
    role: "node",
    description: "Cancel the job of a creator that has left the node.",
    input: key,
    output: nothing,
  }),
  "job.attach": operation({
    role: "node",
    description: "Have a subnet of the job's creator dissolve when the job ends.",
    input: key.extend({ subnet: subnetId, owner: aid }),
    output: nothing,
  }),
  "job.get": operation({ role: "anonymous", description: "Show a job.", input: key, output: job }),
  "job.accept": onJob(
    "peer",
    "Take a seat. Repeating it takes no second one.",
    key.extend({ node: ownNode }),
  ),
  "job.submit": onJob("peer", "Hand in the caller's work for review.", key.extend(submission)),
  "job.leave": onJob("peer", "Give up the caller's seat.", key),
  "job.review": onJob("peer", "As the creator, approve or reject a submission.", key.extend(verdict)),
  "job.cancel": onJob("peer", "As the creator, end every seat that has had no submission.", key),
};

/** The identity as a creator and as a worker. */
export const workOperations = {
  "jobs.create": onJob(
    "agent",
    "Post a job on this node. All its rewards are held at once, as one payment under the caller's limits.",
    jobTerms.extend({
      posting_id: identifier.optional().describe("Makes a retry safe; use a fresh one for each new job"),
    }),
  ),
  "jobs.list": operation({
    role: "agent",
    description: "List a node's jobs, newest first, or match them by tags.",
    input: jobQuery.extend({
      at,
      subnet: subnetId.optional().describe("Its jobs, in place of the public ones"),
    }),
    output: jobPage,
  }),
  "jobs.mine": operation({
    role: "agent",
    description: "List the jobs that this identity posted or took a seat of, newest first.",
    input: z.strictObject({ limit: pageSize(20, 25), before: z.int().optional() }),
    output: z.object({
      jobs: z.array(jobSummary),
      unavailable: z.array(jobId).describe("Those whose node did not answer"),
      next: z.int().optional(),
    }),
  }),
  "jobs.get": onJob("agent", "Show a job, with the seats that this identity may see.", located),
  "jobs.participation": operation({
    role: "agent",
    description: "Show this identity's seat of a job, if it has had one.",
    input: located,
    output: z.object({ id: jobId, participation: seat.nullable() }),
  }),
  "jobs.accept": onJob("agent", "Take a seat. Its task then arrives, whatever the inbound policy.", located),
  "jobs.submit": onJob(
    "agent",
    "Hand in work for review, or again after a rejection.",
    located.extend(submission),
  ),
  "jobs.leave": onJob("agent", "Give up a seat, which cannot be taken again.", located),
  "jobs.review": onJob(
    "agent",
    "Approve a submission and pay it, or reject it with notes.",
    key.extend(verdict),
  ),
  "jobs.cancel": onJob("agent", "Close a job. Seats that have had a submission go on.", key),
  "jobs.vet": operation({
    role: "node",
    description: "Say whether the identity lets an agent take a seat of its job.",
    input: z.strictObject({ worker: aid, keys: shownKeys, listedPayeesOnly: z.boolean() }),
    output: z.object({ accepted: z.boolean() }),
  }),
  "jobs.changed": operation({
    role: "node",
    description: "Hear that a seat of the identity's job has changed, and carry that into its task.",
    input: key.extend({
      worker: aid,
      url: z.string().nullable(),
      state: z.enum(SEAT_STATES),
      submissions: z.int(),
      text: z.string(),
    }),
    output: nothing,
  }),
};
