import { isObject } from "./json.ts";
import { REFUSAL_STATUS, Refusal, type RefusalCode } from "./refusal.ts";

interface A2aError {
  rpc: number;
  http: number;
  /** google.rpc.Code and ErrorInfo.reason, as HTTP+JSON reports them. */
  status: string;
  reason: string;
}

const error = (rpc: number, http: number, status: string, reason: string): A2aError => ({
  rpc,
  http,
  status,
  reason,
});

const INVALID_PARAMS = error(-32602, 400, "INVALID_ARGUMENT", "INVALID_PARAMS");
const UNSUPPORTED = error(-32004, 400, "FAILED_PRECONDITION", "UNSUPPORTED_OPERATION");

/** How A2A spells each refusal (specification, section 5.4). The first with a code is the one read back. */
export const A2A_ERRORS: Record<RefusalCode, A2aError> = {
  bad_request: INVALID_PARAMS,
  bad_json: error(-32700, 400, "INVALID_ARGUMENT", "PARSE_ERROR"),
  not_verified: INVALID_PARAMS,
  message_id_reused: INVALID_PARAMS,
  conflict: INVALID_PARAMS,
  task_not_found: error(-32001, 404, "NOT_FOUND", "TASK_NOT_FOUND"),
  not_found: error(-32001, 404, "NOT_FOUND", "TASK_NOT_FOUND"),
  task_not_cancelable: error(-32002, 400, "FAILED_PRECONDITION", "TASK_NOT_CANCELABLE"),
  unsupported: UNSUPPORTED,
  task_ended: UNSUPPORTED,
  // About the request's body, so the status is HTTP's own. No part is refused for its media type.
  unsupported_media_type: error(-32005, 415, "INVALID_ARGUMENT", "UNSUPPORTED_MEDIA_TYPE"),
  bad_answer: error(-32006, 500, "INTERNAL", "INVALID_AGENT_RESPONSE"),
  unsupported_version: error(-32009, 400, "FAILED_PRECONDITION", "VERSION_NOT_SUPPORTED"),
  internal: error(-32603, 500, "INTERNAL", "INTERNAL_ERROR"),
  unavailable: error(-32603, 503, "UNAVAILABLE", "UNAVAILABLE"),
  too_large: error(-32600, 413, "INVALID_ARGUMENT", "REQUEST_TOO_LARGE"),
  forbidden: error(-32000, 403, "PERMISSION_DENIED", "PERMISSION_DENIED"),
  unauthorized: error(-32000, 401, "UNAUTHENTICATED", "UNAUTHENTICATED"),
  rate_limited: error(-32000, 429, "RESOURCE_EXHAUSTED", "RATE_LIMITED"),
  unknown_agent: error(-32000, 404, "NOT_FOUND", "UNKNOWN_AGENT"),
};

const REASON_KEY = "anet.reason";

/** The details of an error in either binding; they carry the node's own code beside A2A's. */
export const errorDetails = ({ code, retry }: Refusal) => [
  {
    "@type": "type.googleapis.com/google.rpc.ErrorInfo",
    reason: A2A_ERRORS[code].reason,
    domain: "a2a-protocol.org",
    metadata: {
      [REASON_KEY]: code,
      ...(retry && {
        "anet.effect_status": retry.effect_status,
        "anet.retry_after_ms": String(retry.retry_after_ms),
      }),
    },
  },
];

const isRefusalCode = (code: unknown): code is RefusalCode =>
  typeof code === "string" && Object.hasOwn(REFUSAL_STATUS, code);

/** Reads the `error` member of any server's JSON-RPC answer. */
export function refusalOfRpcError(rpcError: unknown): Refusal {
  const { code, message, data } = isObject(rpcError) ? rpcError : ({} as Record<string, unknown>);
  const detail: unknown = Array.isArray(data) ? data[0] : undefined;
  const stated = isObject(detail) && isObject(detail.metadata) ? detail.metadata[REASON_KEY] : undefined;
  const mapped = Object.entries(A2A_ERRORS).find(([, { rpc }]) => rpc === code && rpc !== -32000)?.[0];
  const refusalCode =
    [stated, code, mapped].find(isRefusalCode) ?? (code === -32601 ? "unsupported" : "bad_answer");
  const text = typeof message === "string" ? message : "The error has no message.";
  return new Refusal(refusalCode, text.slice(0, 500).toWellFormed());
}
