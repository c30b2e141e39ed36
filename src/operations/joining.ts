// How identities come to a node that is not their operator's, and how any identity leaves.
import * as z from "zod";
import { DAY_MS } from "../protocol/time.ts";
import { aid, nothing, operation } from "./declare.ts";
import { founding } from "./hub.ts";

const invite = z.object({
  id: z.string(),
  note: z.string().optional(),
  uses_left: z.int(),
  expires_at: z.string(),
});

export const joiningOperations = {
  "invite.new": operation({
    role: "admin",
    description: "Make a code with which someone else creates an identity here, under their own owner key.",
    input: z.strictObject({
      uses: z.int().min(1).max(10_000).default(1),
      expires_in_ms: z
        .int()
        .min(1)
        .max(365 * DAY_MS)
        .default(7 * DAY_MS),
      note: z.string().min(1).max(200).optional(),
    }),
    output: invite.extend({ code: z.string().describe("Shown only now: the node keeps a hash of it") }),
  }),
  "invite.list": operation({
    role: "admin",
    description: "List the invites that can still be used.",
    input: nothing,
    output: z.object({ invites: z.array(invite) }),
  }),
  "invite.revoke": operation({
    role: "admin",
    description: "Revoke an invite. Those who have joined with it stay.",
    input: z.strictObject({ id: z.string().max(64) }),
    output: z.object({ id: z.string(), revoked: z.literal(true) }),
  }),
  "identity.join": operation({
    role: "anonymous",
    description: "Create an identity with an invite. Repeating the same request changes nothing.",
    input: founding.extend({ invite: z.string().max(200) }),
    output: z.object({ aid, url: z.string() }),
  }),
  "identity.suspend": operation({
    role: "admin",
    description: "Stop an identity from sending, receiving and being listed, or lift that.",
    input: z.strictObject({ aid, suspended: z.boolean().default(true) }),
    output: z.object({ aid, suspended: z.boolean() }),
  }),
  "identity.forget": operation({
    role: "node",
    description: "Strike an identity that has removed itself off the node's list.",
    input: z.strictObject({ aid }),
    output: nothing,
  }),
};

export const tenancyOperations = {
  "identity.standing": operation({
    role: "node",
    description: "Tell an identity whether it is suspended.",
    input: z.strictObject({ suspended: z.boolean() }),
    output: nothing,
  }),
  "identity.remove": operation({
    description: "Delete the identity for good: its keys, config, tasks and evidence.",
    input: z.strictObject({
      force: z.boolean().default(false).describe("Abandon the tasks that are still open"),
    }),
    output: z.object({ aid, removed: z.literal(true) }),
  }),
};
