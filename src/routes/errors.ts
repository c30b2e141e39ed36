import { logFault } from "../../durable-objects/runtime/log.ts";
import { refusalOfLimit } from "../protocol/platform-limits.ts";
import { internalFault, REFUSAL_STATUS, Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";

/** What was not expected goes to the log; the caller learns nothing of it. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  logFault("request_failed", error);
  return refusalOfLimit(error, false) ?? internalFault();
}

export const errorHeaders = ({ code, retry }: Refusal): Record<string, string> => ({
  ...(code === "unauthorized" && { "WWW-Authenticate": "Bearer" }),
  ...(retry && { "Retry-After": String(Math.ceil(retry.retry_after_ms / SECOND_MS)) }),
});

export function apiError(error: unknown): Response {
  const refusal = asRefusal(error);
  return Response.json(
    { error: refusal },
    { status: REFUSAL_STATUS[refusal.code], headers: errorHeaders(refusal) },
  );
}
