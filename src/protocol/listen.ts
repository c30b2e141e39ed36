// What a node and a listener say to each other over the listener's socket: one JSON frame a message.
import * as z from "zod";
import { identifier, type Part } from "./a2a.ts";
import { MIB } from "./bytes.ts";
import { AUDIENCES, skillId } from "./config.ts";
import type { Turn } from "./conversation.ts";
import { type JsonObject, MAX_DEPTH, parseJson } from "./json.ts";
import { EFFECT_STATUSES, ERROR_CODE_PATTERN, ERROR_START_LENGTH } from "./outcome.ts";
import { webhookReply } from "./reply.ts";
import type { Trust } from "./task-state.ts";
import { SECOND_MS } from "./time.ts";
import { validate } from "./validate.ts";

export const listenPath = (aid: string): string => `/agents/${aid}/listen`;

/** The platform answers these itself, so they wake no object. */
export const PING = "ping";
export const PONG = "pong";
export const PING_EVERY_MS = 20 * SECOND_MS;
/** A listener that has not pinged for this long is taken to be gone. */
export const SILENCE_MS = 3.5 * PING_EVERY_MS;

/** After these close codes, connecting again would not help. */
export const CLOSE_UNAUTHORIZED = 4401;
export const CLOSE_BAD_FRAME = 4400;

export const MAX_WINDOW = 64;
/** Room for a reply of 1 MiB in which JSON escapes every character. */
const MAX_FRAME_LENGTH = 8 * MIB;

export type EventType = "task.message" | "message" | "notification" | "session.message";

/** Something that happened to an identity, in the one shape that every handler gets. */
export interface ListenEvent {
  /** Handlers should ignore a type that they do not know. */
  type: EventType;
  /** The identity's own AID. */
  to: string;
  from: string;
  /** The name that the operator gave the sender. */
  from_name?: string;
  /** The sender's standing now, which may differ from that when it sent. */
  trust: Trust;
  /** The events of one thread are handled one at a time, in order. */
  thread: string;
  message_id: string;
  received_at: string;
  /** 1, and one more for each time that a handler failed at it. */
  attempt: number;
  text: string;
  parts: Part[];
  metadata?: JsonObject;
  /** The thread so far, this message included. */
  history: Turn[];
  task_id?: string;
  context_id?: string;
  /** What a handler last asked the node to keep with the thread. */
  memo?: string;
  /** Set by the listener, never the node: `from` sealed and signed this message. */
  sealed?: true;
}

/** A capability call. It names no URL and holds no service token: the listener has its own of both. */
export interface LocalCall {
  taskId: string;
  capability: string;
  caller: string | undefined;
  callback: { url: string; token: string };
  timeoutMs: number;
  body: unknown;
}

export type NodeFrame =
  | { type: "ready"; declined: { id: string; why: string }[] }
  | { type: "event"; id: number; event: ListenEvent }
  | { type: "canceled"; thread: string }
  | { type: "call"; id: number; call: LocalCall };

const update = z.object({ reply: webhookReply.optional(), memo: z.string().max(1024).optional() });
export type Update = z.infer<typeof update>;

const verdict = update.extend({
  /** The handler ran and gave no usable reply, so nobody knows what it did. */
  failure: z.enum(["timeout", "result_too_large", "bad_reply", "handler_failed"]).optional(),
});
export type Verdict = z.infer<typeof verdict>;

const hello = z.object({
  type: z.literal("hello"),
  /** The same on each connection of one process, so that a new connection replaces a dead one. */
  instance: identifier,
  /** How many events it takes at once; 0 for none. */
  window: z.int().min(0).max(MAX_WINDOW),
  from: z.enum(AUDIENCES),
  serves: z.array(z.object({ id: skillId, proof: z.string().length(32).optional() })).max(200),
});
export type Hello = z.infer<typeof hello>;

const serviceAnswer = z.union([
  z.literal("accepted"),
  z.object({
    effect: z.enum(EFFECT_STATUSES),
    reason: z.string().regex(ERROR_CODE_PATTERN).optional(),
    body: z.string().max(MIB).optional(),
    raw: z
      .base64()
      .max(2 * MIB)
      .optional(),
    retryAfterMs: z.int().min(0).optional(),
    status: z.int().min(100).max(999).optional(),
    error: z.string().max(ERROR_START_LENGTH).optional(),
  }),
]);

const listenerFrame = z.discriminatedUnion("type", [
  hello,
  update.extend({ type: z.literal("progress"), id: z.int() }),
  verdict.extend({ type: z.literal("done"), id: z.int() }),
  z.object({ type: z.literal("retry"), id: z.int() }),
  z.object({ type: z.literal("answer"), id: z.int(), answer: serviceAnswer }),
]);
export type ListenerFrame = z.infer<typeof listenerFrame>;

export function readListenerFrame(text: string): ListenerFrame | undefined {
  if (text.length > MAX_FRAME_LENGTH) return undefined;
  try {
    // A frame wraps a reply that may itself be as deep as JSON may be.
    return validate(listenerFrame, parseJson(text, MAX_DEPTH + 4));
  } catch {
    return undefined;
  }
}
