import * as z from "zod";
import { jsonObject } from "./a2a.ts";
import { MAX_CREDITS } from "./authorization.ts";
import { MIB } from "./bytes.ts";
import { MAX_FEE, SUMMARY_LENGTH } from "./post.ts";
import { subnetId } from "./subnet.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./time.ts";
import { wallet } from "./wallet.ts";

const MAX_CAPABILITIES = 200;

/** Each is asked about every stranger who sends text. */
const MAX_ALLOWED_SUBNETS = 8;

export const DEFAULT_CALLBACK_TIMEOUT_MS = HOUR_MS;

const limit = (fallback: number, description: string) =>
  z.int().min(1).default(fallback).describe(description);
const credits = (fallback: number, description: string) =>
  z.int().min(0).max(MAX_CREDITS).default(fallback).describe(description);

export const skillId = z
  .string()
  .regex(/^[a-z0-9][\w.:/-]{0,127}$/i, "must be letters, digits and . _ : / - (at most 128)");

export const tags = z.array(z.string().min(1).max(64)).max(32);

const serviceUrl = z.string().max(2048);
const tokenFile = z.string().min(1).optional().describe("File that holds the bearer token for the service");
const timeoutMs = z
  .int()
  .min(1)
  .max(10 * MINUTE_MS);
const callbackTimeoutMs = z
  .int()
  .min(1)
  .max(7 * DAY_MS);

const publicCapability = z
  .strictObject({
    id: skillId.describe("A capability of modules.service"),
    allow_only: z
      .boolean()
      .default(false)
      .describe("Serve listed peers only, and hide it from everyone else"),
    per_caller_per_min: limit(60, "Calls from one caller in any minute"),
    per_caller_per_day: limit(2000, "Calls from one caller in a UTC day"),
    global_per_min: limit(1200, "Calls from all callers in any minute"),
    max_inflight: limit(16, "Calls running at once"),
    per_caller_inflight: limit(1, "Calls of one caller running at once"),
    max_args_bytes: z
      .int()
      .min(2)
      .max(2 * MIB)
      .default(4096)
      .describe("Size of the arguments as JSON"),
  })
  .refine((entry) => entry.per_caller_inflight <= entry.max_inflight, {
    path: ["per_caller_inflight"],
    message: "cannot exceed max_inflight",
  });
export type PublicCapability = z.output<typeof publicCapability>;

const capability = z.strictObject({
  id: skillId.describe("The skill id that callers name"),
  url: serviceUrl.describe("Where the arguments are posted: HTTPS, or a local URL for postern listen"),
  name: z.string().min(1).max(200).optional().describe("Its name on the card"),
  description: z.string().min(1).max(2000).optional().describe("Its description on the card"),
  tags: tags.default([]).describe("Its tags on the card"),
  examples: z.array(z.string().min(1).max(1000)).max(10).default([]).describe("Its examples on the card"),
  price: credits(0, "Credits for one completed call"),
  metered: z
    .boolean()
    .default(false)
    .describe("Charge the usage in its reply at the wallet's prices, and its price at most"),
  input_schema: jsonObject.optional().describe("JSON Schema that the arguments must satisfy"),
  idempotent: z.boolean().default(false).describe("Retry the call when its outcome is unknown"),
  accepts_files: z
    .boolean()
    .default(false)
    .describe("Pass a call's files to the service, as short-lived links in `args.files`"),
  timeout_ms: timeoutMs.optional().describe("Replaces the service's timeout_ms"),
  callback_timeout_ms: callbackTimeoutMs.optional().describe("Replaces the service's callback_timeout_ms"),
  token_file: tokenFile,
});
export type Capability = z.output<typeof capability>;

export const INBOUND_POLICIES = ["closed", "approve", "manifest", "open"] as const;

const inbound = z.strictObject({
  policy: z.enum(INBOUND_POLICIES).default("closed").describe("What happens to a stranger's text"),
  closed_reason: z
    .string()
    .min(1)
    .max(SUMMARY_LENGTH)
    .optional()
    .describe("What a stranger is told under the policy closed"),
  min_attention_fee: z
    .int()
    .min(0)
    .max(MAX_FEE)
    .default(0)
    .describe("Credits that a stranger must offer for a place in the notify queue"),
  strangers_per_day: z
    .int()
    .min(0)
    .default(5000)
    .describe("Everything admitted from unlisted callers in a UTC day"),
  strangers_mib_per_day: z
    .int()
    .min(0)
    .default(50)
    .describe("What their messages may take in that day, beyond the first 8 KiB of each"),
  pending: z
    .strictObject({
      max: limit(200, "Strangers' entries held for approval, and as many in the notify queue"),
      per_peer: limit(3, "The share of one stranger"),
      ttl_hours: z.number().positive().max(720).default(72).describe("How long a task is held for approval"),
    })
    .prefault({}),
  inbox: z
    .strictObject({
      max: limit(1000, "Unread messages from listed peers, and as many from strangers"),
      per_peer: limit(100, "The share of one sender"),
    })
    .prefault({}),
  subnets: z
    .array(
      z.strictObject({
        id: subnetId.describe("A subnet whose members may send text, whatever the policy"),
        at: z
          .url({ protocol: /^https?$/ })
          .optional()
          .describe("Its node, if that is not this one"),
      }),
    )
    .max(MAX_ALLOWED_SUBNETS)
    .default([]),
  public_capabilities: z.array(publicCapability).max(MAX_CAPABILITIES).default([]),
});

const service = z.strictObject({
  timeout_ms: timeoutMs.default(120_000).describe("Time for a service to answer"),
  callback_timeout_ms: callbackTimeoutMs
    .default(DEFAULT_CALLBACK_TIMEOUT_MS)
    .describe("Time for the result after a 202"),
  token_file: tokenFile,
  capabilities: z.array(capability).max(MAX_CAPABILITIES).default([]),
});

/** Whose text tasks something answers. */
export const AUDIENCES = ["trusted", "listed", "everyone"] as const;
export type Audience = (typeof AUDIENCES)[number];

/** A model costs money for each reply, so it is never without caps. */
export const MODEL_REPLY_CAPS = { perTask: 10, perDay: 200 };

const replyCap = (what: string, forModel: number) =>
  z
    .int()
    .min(1)
    .optional()
    .describe(`Replies in ${what}; by default ${forModel} for a model, and any number for a webhook`);

const autoReply = z.strictObject({
  url: serviceUrl.describe("Webhook that answers text tasks; with model, an OpenAI-compatible endpoint"),
  model: z.string().min(1).max(200).optional().describe("The model to ask for chat completions"),
  system_prompt: z.string().min(1).max(100_000).optional(),
  parameters: jsonObject.optional().describe("More fields for the model's request, such as max_tokens"),
  reply_state: z
    .enum(["completed", "input-required"])
    .optional()
    .describe("The task's state after the model's reply; completed by default"),
  max_replies_per_task: replyCap("one task", MODEL_REPLY_CAPS.perTask),
  max_replies_per_day: replyCap("a UTC day", MODEL_REPLY_CAPS.perDay),
  serves: z
    .enum(AUDIENCES)
    .default("trusted")
    .describe("Whose tasks it answers; the others wait in the inbox"),
  timeout_ms: timeoutMs.default(120_000).describe("Time for the webhook to answer"),
  callback_timeout_ms: callbackTimeoutMs
    .default(DEFAULT_CALLBACK_TIMEOUT_MS)
    .describe("Time for the answer after a 202"),
  token_file: tokenFile,
});
export type AutoReply = z.output<typeof autoReply>;

const operatorWebhook = z.strictObject({
  url: serviceUrl.describe("Where the node announces what waits for a person"),
  secret_file: z.string().min(1).describe("File that holds the Standard Webhooks signing secret"),
});

const payments = z.strictObject({
  auto_max: credits(0, "Largest quote that the node pays by itself"),
  agent_max: credits(0, "Largest quote that an agent may pay"),
  agent_daily_max: credits(0, "What agents may authorize in a UTC day"),
  explicit_max: credits(10, "Largest quote that the operator may pay"),
  daily_max: credits(50, "What all three tiers may authorize in a UTC day"),
});

/** Anyone can make a public call, so its content is kept no longer than this. */
export const PUBLIC_CALL_DAYS = 7;

export const retention = z
  .string()
  .regex(/^(forever|[1-9]\d{0,3}d)$/, 'must be like "30d", or "forever"')
  .refine((period) => period === "forever" || Number.parseInt(period, 10) <= 3650, "must be at most 3650d");

export const config = z.strictObject({
  inbound: inbound.prefault({}),
  modules: z.strictObject({ service: service.prefault({}) }).prefault({}),
  auto_reply: autoReply
    .nullable()
    .default(null)
    .describe("Who answers text tasks; null for a person or agent"),
  operator_webhook: operatorWebhook.nullable().default(null),
  payments: payments.prefault({}),
  wallet: wallet.prefault({}),
  content_retention: retention
    .default("30d")
    .describe("How long content is kept after its task ends: 1d to 3650d, or forever"),
});
export type Config = z.output<typeof config>;

export const profile = z.strictObject({
  name: z.string().min(1).max(200),
  description: z.string().max(2000).default(""),
  tags: tags.default([]),
});
export type Profile = z.output<typeof profile>;
