import { isUtf8 } from "node:buffer";
import { concat, KIB, MIB, toText } from "../protocol/bytes.ts";
import { clip } from "../protocol/listing.ts";
import {
  ERROR_START_LENGTH,
  type Outcome,
  outcomeOfFailure,
  outcomeOfResponse,
} from "../protocol/outcome.ts";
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

/** The status alone settles an error, so a body that is cut or endless gives what came of it. */
async function readErrorBody({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_ERROR_BYTES) break;
    }
  } catch {}
  return toText(concat(chunks).subarray(0, MAX_ERROR_BYTES));
}

/** `token` is the service's, which an error may quote and the node never returns. */
export async function readServiceAnswer(response: Response, token?: string): Promise<ServiceAnswer> {
  const { status } = response;
  if (status === 202) return "accepted";
  if (response.ok) {
    const reply = await readBody(response, MAX_RESULT_BYTES);
    const done = { ...outcomeOfResponse(status, toText(reply)), status };
    return isUtf8(reply) ? done : { ...done, raw: toText(reply, "base64") };
  }
  const body = await readErrorBody(response);
  const error = clip(token ? body.replaceAll(token, "[token]") : body, ERROR_START_LENGTH) || undefined;
  const outcome = { ...outcomeOfResponse(status, body), status, error };
  const retryAfter = /^\d{1,6}$/.exec(response.headers.get("retry-after") ?? "");
  return retryAfter && outcome.effect === "UNAVAILABLE"
    ? { ...outcome, retryAfterMs: Number(retryAfter) * SECOND_MS }
    : outcome;
}

/** `send` is the node's way out, or a listener's to a local service. */
export async function callService(call: ServiceCall, send = guardedFetch): Promise<ServiceAnswer> {
  const fetched = await send(serviceRequest(call), (response) => readServiceAnswer(response, call.token));
  return "failure" in fetched ? outcomeOfFailure(fetched.failure) : fetched.value;
}
