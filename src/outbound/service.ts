import { isUtf8 } from "node:buffer";
import { KIB, MIB, readAtMost, toText } from "../protocol/bytes.ts";
import { type Outcome, outcomeOfFailure, outcomeOfResponse } from "../protocol/outcome.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { guardedFetch, type Outbound, readBody } from "./guarded-fetch.ts";

export const MAX_RESULT_BYTES = MIB;
const MAX_ERROR_BYTES = 64 * KIB;

/** One request to an operator's service or webhook. */
export interface ServiceCall {
  url: string;
  token: string | undefined;
  timeoutMs: number;
  reach: Reach;
  taskId: string;
  capability: string;
  /** Undefined for the operator's own call. */
  caller: string | undefined;
  callback: { url: string; token: string };
  body: unknown;
}

/** `accepted` is a 202: the result will come by callback. */
export type ServiceAnswer = Outcome | "accepted";

/** Built from nothing, so that no header of the caller's can pass through. */
export function serviceRequest(call: ServiceCall): Outbound {
  const headers: Record<string, string> = {
    "Content-Type": "application/json",
    "X-ANet-Call": call.taskId,
    "X-ANet-Capability": call.capability,
    "X-ANet-Callback": call.callback.url,
    "X-ANet-Callback-Token": call.callback.token,
  };
  if (call.caller) headers["X-ANet-Caller"] = call.caller;
  if (call.token) headers.Authorization = `Bearer ${call.token}`;
  return {
    url: call.url,
    headers,
    body: JSON.stringify(call.body),
    timeoutMs: call.timeoutMs,
    reach: call.reach,
  };
}

export async function readServiceAnswer(response: Response): Promise<ServiceAnswer> {
  if (response.status === 202) return "accepted";
  if (response.ok) {
    const reply = await readBody(response, MAX_RESULT_BYTES);
    const done = outcomeOfResponse(response.status, toText(reply));
    return isUtf8(reply) ? done : { ...done, raw: toText(reply, "base64") };
  }
  // The status alone settles an error; its body only names it.
  const body = await readAtMost(response, MAX_ERROR_BYTES).catch(() => undefined);
  const outcome = outcomeOfResponse(response.status, body ? toText(body) : "");
  const retryAfter = /^\d{1,6}$/.exec(response.headers.get("retry-after") ?? "");
  return retryAfter && outcome.effect === "UNAVAILABLE"
    ? { ...outcome, retryAfterMs: Number(retryAfter) * SECOND_MS }
    : outcome;
}

/** `send` is the node's way out, or a listener's to a local service. */
export async function callService(call: ServiceCall, send = guardedFetch): Promise<ServiceAnswer> {
  const fetched = await send(serviceRequest(call), readServiceAnswer);
  return "failure" in fetched ? outcomeOfFailure(fetched.failure) : fetched.value;
}
