// What the operator, and nobody else, sees of the services behind the capabilities.
import * as z from "zod";
import { jsonObject } from "../protocol/a2a.ts";
import { KEPT_HOURS } from "../protocol/call-stats.ts";
import { skillId } from "../protocol/config.ts";
import { EFFECT_STATUSES } from "../protocol/outcome.ts";
import { operation, pageSize } from "./declare.ts";

const figures = z.object({
  calls: z.int().describe("Calls that ended with an outcome; refusals and canceled calls are left out"),
  failures: z.int().describe("The sum of failed, unavailable and unverified"),
  failed: z.int(),
  unavailable: z.int(),
  unverified: z.int(),
  p50_ms: z.int().optional().describe("The median duration, within 10%"),
  p95_ms: z.int().optional(),
});

const upstream = z.object({
  effect_status: z.enum(EFFECT_STATUSES),
  reason: z.string().optional(),
  status: z.int().optional().describe("The service's HTTP status, if it gave one"),
  ms: z.int().optional(),
  error: z.string().optional().describe("The start of the service's error, which may hold anything"),
});

const switching = {
  input: z.strictObject({ id: skillId }),
  output: z.object({ id: z.string(), paused: z.boolean(), changed: z.boolean() }),
};

export const capabilityOperations = {
  "capability.stats": operation({
    description:
      "Count each capability's calls and failures and give their durations, in all and by the hour.",
    input: z.strictObject({
      hours: z.int().min(1).max(KEPT_HOURS).default(24).describe("How many clock hours, this one included"),
    }),
    output: z.object({
      since: z.string(),
      capabilities: z.array(
        figures.extend({
          id: z.string(),
          failures_in_a_row: z.int(),
          hours: z.array(figures.extend({ at: z.string() })).describe("Oldest first; only those with a call"),
        }),
      ),
    }),
  }),
  "capability.calls": operation({
    description: "List ended calls, newest first, with the service's status, the duration and any error.",
    input: z.strictObject({
      id: skillId.optional(),
      failed: z.boolean().default(false).describe("Only calls that did not succeed"),
      before: z.int().min(1).optional().describe("The `next` of the page before"),
      limit: pageSize(20, 200),
    }),
    output: z.object({
      calls: z.array(
        upstream.extend({
          task: z.string(),
          reference: z.string().describe("The task as logs and evidence name it"),
          capability: z.string(),
          caller: z.string(),
          at: z.string(),
        }),
      ),
      next: z.int().optional().describe("Present while older tasks remain, even after a short page"),
    }),
  }),
  "capability.test": operation({
    description:
      "Call a capability's service once, as the node would, and explain the outcome. It really runs.",
    input: z.strictObject({ id: skillId, args: jsonObject.default({}) }),
    output: upstream.partial({ effect_status: true }).extend({
      ok: z.boolean(),
      reply: z.string().optional().describe("The start of a successful reply"),
      explanation: z.string(),
    }),
  }),
  "capability.pause": operation({
    description: "Take a capability out of service: new calls are refused as UNAVAILABLE.",
    ...switching,
  }),
  "capability.resume": operation({ description: "Put a paused capability back in service.", ...switching }),
};
