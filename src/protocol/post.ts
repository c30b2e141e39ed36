// A post is a task that asks for no work: a message, a notification, or an invitation to a session.
// On the wire it is a plain A2A message whose metadata says which.
import * as z from "zod";
import { jsonObject, type Message, type Task, textOf } from "./a2a.ts";
import { stateOf } from "./task-state.ts";
import { validate } from "./validate.ts";

export const POST = "anet.post";

export const SUMMARY_LENGTH = 200;
export const MAX_PAGE = 200;
export const MAX_FEE = 1000;
export const MAX_TTL_HOURS = 720;
export const DEFAULT_TTL_HOURS = 7 * 24;
export const SESSION_SECONDS = { least: 60, most: 1800, fallback: 300 };
const MAX_SESSION_METADATA_LENGTH = 4096;

const noticeType = z
  .string()
  .regex(/^[a-z][\w.-]{0,63}$/i, "must be a word such as task_request (at most 64)");

const contentHash = z
  .string()
  .regex(/^sha256:[0-9a-f]{64}$/i, "must be sha256: and 64 hex digits")
  .toLowerCase();

export const notificationFields = {
  summary: z.string().min(1).max(SUMMARY_LENGTH).describe("All that the recipient sees before it pulls"),
  type: noticeType.default("notification").describe("What it is about, such as task_request"),
  ttl_hours: z.int().min(1).max(MAX_TTL_HOURS).default(DEFAULT_TTL_HOURS).describe("How long it waits"),
  fee: z.int().min(1).max(MAX_FEE).optional().describe("Credits, paid if the recipient pulls and acks it"),
  content_url: z.url().max(2048).optional().describe("Where its text is, if the sender hosts that"),
  content_hash: contentHash.optional().describe("What the pull checks that text against"),
};

export const hasUrlWithHash = (given: { content_url?: string; content_hash?: string }): boolean =>
  Boolean(given.content_url) === Boolean(given.content_hash);
export const URL_WITH_HASH = "Give content_url and content_hash together.";

export const invitationFields = {
  ttl_seconds: z
    .int()
    .min(SESSION_SECONDS.least)
    .max(SESSION_SECONDS.most)
    .default(SESSION_SECONDS.fallback)
    .describe("How long the session lasts, from its acceptance"),
  metadata: jsonObject
    .refine(
      (value) => JSON.stringify(value).length <= MAX_SESSION_METADATA_LENGTH,
      `must take ${MAX_SESSION_METADATA_LENGTH} characters at most`,
    )
    .optional()
    .describe("For the invitee to read"),
};

const post = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("message") }),
  z.object({ kind: z.literal("notification"), ...notificationFields }).refine(hasUrlWithHash, URL_WITH_HASH),
  z.object({ kind: z.literal("session"), ...invitationFields }),
]);
export type Post = z.output<typeof post>;
export type PostKind = Post["kind"];

const carrier = z.object({ [POST]: post.optional() });

/** Undefined for an ordinary task. */
export const readPost = ({ metadata = {} }: Pick<Message, "metadata">): Post | undefined =>
  validate(carrier, metadata)[POST];

export const feeOf = (given: Post | undefined): number =>
  given?.kind === "notification" ? (given.fee ?? 0) : 0;

type Standing = Pick<Task, "status" | "metadata">;

export const OUTCOMES = ["delivered", "held", "queued", "refused", "failed"] as const;
export type PostOutcome = (typeof OUTCOMES)[number];

/** What has become of a post, as its sender sees it. */
export function outcomeOf(sent: Standing): PostOutcome {
  const { metadata = {} } = sent;
  const state = stateOf(sent);
  const arrived = metadata["anet.delivery"] === "delivered";
  if (state === "rejected") return arrived ? "refused" : "failed";
  if (state === "failed" || state === "canceled") return "failed";
  if (metadata["anet.held"]) return "held";
  const awaitsFee = state === "submitted" && metadata["anet.fee"] !== undefined;
  return state === "completed" || (arrived && !awaitsFee) ? "delivered" : "queued";
}

export const SESSION_ENDS_AT = "anet.session_ends_at";

export type SessionStatus = "pending" | "live" | "closed" | "declined";

export function sessionStatusOf(session: Standing): SessionStatus {
  const state = stateOf(session);
  if (state === "submitted") return "pending";
  if (state === "working") return "live";
  return session.metadata?.[SESSION_ENDS_AT] ? "closed" : "declined";
}

export interface Line {
  mine: boolean;
  text: string;
}

/** A session's history as its lines. The first of all is the invitation's. */
export function linesOf({ history = [], metadata }: Task): Line[] {
  const myRole = metadata?.["anet.role"] === "requester" ? "ROLE_USER" : "ROLE_AGENT";
  return history.map(({ role, parts }) => ({ mine: role === myRole, text: textOf(parts) }));
}
