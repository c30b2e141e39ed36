import { logFault } from "../../durable-objects/runtime/log.ts";
import { internalFault, REFUSAL_STATUS, Refusal } from "../protocol/refusal.ts";

/** What was not expected goes to the log; the caller learns nothing of it. */
export function asRefusal(error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  logFault("request_failed", error);
  return internalFault();
}

export const errorHeaders = ({ code }: Refusal): Record<string, string> =>
  code === "unauthorized" ? { "WWW-Authenticate": "Bearer" } : {};

export function apiError(error: unknown): Response {
  const refusal = asRefusal(error);
  return Response.json(
    { error: refusal },
    { status: REFUSAL_STATUS[refusal.code], headers: errorHeaders(refusal) },
  );
}
