import * as z from "zod";
import { profile } from "../protocol/config.ts";
import { KEY_PATTERN } from "../protocol/crypto.ts";
import { aid, nothing, operation, pageSize } from "./declare.ts";

export const founding = z.strictObject({
  keys: z.string().describe("The key history: one inception event, signed by both keys"),
  signing_key: z
    .string()
    .regex(KEY_PATTERN)
    .describe("The private signing key, which the node keeps wrapped"),
  profile,
});

const listedIdentity = z.object({
  aid,
  name: z.string(),
  url: z.string(),
  created_at: z.string(),
  default: z.boolean(),
  suspended: z.boolean(),
  invite: z.string().optional().describe("The invite that it joined with"),
});

export const hubOperations = {
  "node.status": operation({
    role: "admin",
    description: "Count the node's identities.",
    input: nothing,
    output: z.object({ identities: z.int(), default: aid.nullable() }),
  }),
  "node.default": operation({
    role: "node",
    description: "Name the identity whose card the node serves at its root.",
    input: nothing,
    output: z.object({ aid: aid.nullable() }),
  }),
  "identity.create": operation({
    role: "admin",
    description: "Create an identity. Repeating the same request changes nothing.",
    input: founding,
    output: z.object({ aid, url: z.string() }),
  }),
  "identity.list": operation({
    role: "admin",
    description: "List the node's identities, in the order of their AIDs.",
    input: z.strictObject({ after: aid.optional(), limit: pageSize(200, 1000) }),
    output: z.object({ identities: z.array(listedIdentity), next: aid.optional() }),
  }),
  "identity.default": operation({
    role: "admin",
    description: "Choose the identity whose card the node serves at its root, or none.",
    input: z.strictObject({ aid: aid.nullable() }),
    output: z.object({ default: aid.nullable() }),
  }),
};
