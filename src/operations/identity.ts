import * as z from "zod";
import { agentCard } from "../protocol/card.ts";
import { INBOUND_POLICIES, profile } from "../protocol/config.ts";
import { aid, nothing, operation } from "./declare.ts";
import { founding } from "./hub.ts";

export const identityOperations = {
  "identity.found": operation({
    role: "node",
    description: "Bring an identity into being.",
    input: founding.extend({ invited: z.boolean() }),
    output: nothing,
  }),
  "identity.show": operation({
    role: "agent",
    description: "Show the identity: its address, profile, door and evidence.",
    input: nothing,
    output: z.object({
      aid,
      url: z.string(),
      profile,
      listed: z.boolean().describe("Whether it is in the directory"),
      suspended: z.boolean(),
      policy: z.enum(INBOUND_POLICIES),
      public_capabilities: z.array(z.string()),
      key_events: z.int(),
      evidence_records: z.int(),
      outbox: z.int().describe("Outgoing work that is not done yet"),
    }),
  }),
  "identity.card": operation({
    role: "anonymous",
    description: "Get the identity's signed card.",
    input: nothing,
    output: z.object({ card: agentCard, updated_at: z.int() }),
  }),
  "identity.keys": operation({
    role: "anonymous",
    description: "Get the identity's key history, and its current key as a JWK set.",
    input: nothing,
    output: z.object({ aid, history: z.string(), keys: z.array(z.record(z.string(), z.string())) }),
  }),
  "profile.set": operation({
    description: "Change what the card says about the identity. Fields left out stay as they are.",
    input: z.strictObject({
      name: profile.shape.name.optional(),
      description: profile.shape.description.unwrap().optional(),
      tags: profile.shape.tags.unwrap().optional(),
    }),
    output: profile,
  }),
};
