// A call ran, did not run, or nobody knows. This table says which, from what the service did.
import { isObject } from "./json.ts";
import type { State } from "./task-state.ts";

export const EFFECT_STATUSES = ["OK", "FAILED", "UNAVAILABLE", "UNVERIFIED"] as const;
export type EffectStatus = (typeof EFFECT_STATUSES)[number];

export interface Outcome {
  effect: EffectStatus;
  reason?: string;
  /** The service's reply, when it succeeded. */
  body?: string;
  /** The same in base64, if it was not UTF-8 and `body` has lost bytes. */
  raw?: string;
  retryAfterMs?: number;
  /** The rest is for the operator alone: the HTTP status, the duration, and the start of an error's body. */
  status?: number;
  ms?: number;
  error?: string;
}

export const ERROR_START_LENGTH = 500;

export const STATE_OF_EFFECT: Record<EffectStatus, State> = {
  OK: "completed",
  FAILED: "failed",
  UNAVAILABLE: "rejected",
  UNVERIFIED: "failed",
};

/** How a request can end with no usable response. */
export type Failure = "unreachable" | "timeout" | "connection_lost" | "result_too_large" | "interrupted";

export const outcomeOfFailure = (failure: Failure): Outcome =>
  failure === "unreachable"
    ? { effect: "UNAVAILABLE", reason: "unavailable" }
    : { effect: "UNVERIFIED", reason: failure };

/** Cloudflare's own answers when it could not reach the origin at all, and when the origin was too slow. */
const NOT_REACHED = new Set([521, 523, 525, 526, 530]);
const TIMED_OUT = new Set([504, 522, 524]);

export function outcomeOfResponse(status: number, body: string): Outcome {
  if (status >= 200 && status < 300) return { effect: "OK", body };
  if (status === 429) return { effect: "UNAVAILABLE", reason: "busy" };
  if (status === 503 || NOT_REACHED.has(status)) return outcomeOfFailure("unreachable");
  if (status >= 400 && status < 500)
    return { effect: "FAILED", reason: errorCodeIn(body) ?? `http_${status}` };
  if (TIMED_OUT.has(status)) return outcomeOfFailure("timeout");
  // A redirect is never followed, and may have come after the work was done.
  return status === 502
    ? outcomeOfFailure("connection_lost")
    : { effect: "UNVERIFIED", reason: "backend_failed" };
}

/** Only a short code is passed on: free text in an error may hold a stack, a URL or a secret. */
export const ERROR_CODE_PATTERN = /^[a-z][\w.-]{0,63}$/i;

function errorCodeIn(body: string): string | undefined {
  try {
    const { error } = JSON.parse(body);
    const code = isObject(error) ? error.code : error;
    return typeof code === "string" && ERROR_CODE_PATTERN.test(code) ? code : undefined;
  } catch {
    return undefined;
  }
}

export function explainOutcome({ effect, reason }: Outcome): string | undefined {
  if (effect === "OK") return undefined;
  if (effect === "FAILED") return `The service refused the call (${reason}).`;
  if (effect === "UNAVAILABLE") return `The call did not run (${reason}); it is safe to send it again.`;
  return `Nobody knows whether the call took effect (${reason}); do not send it again as if it had not run.`;
}
