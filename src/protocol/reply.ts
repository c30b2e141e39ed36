// What a provider says about a task, whether a person, an agent, a webhook or a callback says it.

import * as z from "zod";
import { artifact, identifier, type Part, parts } from "./a2a.ts";
import { EFFECT_STATUSES, ERROR_CODE_PATTERN } from "./outcome.ts";
import { usage } from "./wallet.ts";

export const content = {
  text: z.string().optional().describe("The message's text"),
  parts: parts.optional().describe("A2A parts, after the text if there is both"),
};

export const partsOf = ({ text, parts = [] }: { text?: string; parts?: Part[] }): Part[] =>
  text === undefined ? parts : [{ text }, ...parts];

export const REPLY_STATES = ["working", "input-required", "completed", "failed", "rejected"] as const;

export const reply = z.strictObject({
  ...content,
  state: z.enum(REPLY_STATES).optional(),
  usage: usage.optional().describe("The tokens that this reply took, for a task that is metered"),
  artifacts: z
    .array(
      artifact.extend({
        artifactId: identifier.optional(),
        append: z.boolean().optional().describe("Add these parts to the artifact with this id"),
        lastChunk: z.boolean().optional(),
      }),
    )
    .max(100)
    .optional(),
});
export type Reply = z.infer<typeof reply>;

/** A webhook may also answer with a bare message, which a blocking caller gets in place of the task. */
export const webhookReply = reply
  .extend({ message: z.object(content).optional() })
  .refine(
    ({ message, ...rest }) => !message || (partsOf(message).length > 0 && Object.keys(rest).length === 0),
    "A bare message needs text or parts, and nothing beside it.",
  );
export type WebhookReply = z.infer<typeof webhookReply>;

/** What a service posts after answering 202. */
export const callReport = z.strictObject({
  status: z.enum(["working", ...EFFECT_STATUSES]),
  text: z.string().max(2000).optional().describe("Progress, for the caller to read"),
  result: z.unknown().optional().describe("With OK: a string is passed on verbatim, anything else as JSON"),
  error: z.string().regex(ERROR_CODE_PATTERN, "must be a short code such as bad_input").optional(),
});
export type CallReport = z.infer<typeof callReport>;
