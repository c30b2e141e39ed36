import { isLegacyJsonRpcMethod } from "@a2a-js/sdk/compat/v0_3";
import { Hono } from "hono";
import { normalize } from "../../protocol/a2a.ts";
import { isObject, type JsonObject, parseJson } from "../../protocol/json.ts";
import { A2A_ERRORS, errorDetails } from "../../protocol/json-rpc.ts";
import { Refusal, type RefusalCode } from "../../protocol/refusal.ts";
import { asRefusal, errorHeaders } from "../errors.ts";
import { type App, type AppContext, aidOf, openSession, originHint, readBody } from "../request.ts";
import { callLegacy } from "./legacy.ts";
import { isMethod, isStream, METHODS } from "./methods.ts";
import { extensionHeaders, requireJson, versionOf } from "./negotiation.ts";
import { sendStream } from "./sse.ts";

type Id = string | number | null;

const INVALID_REQUEST = -32600;
const METHOD_NOT_FOUND = -32601;

/** These are faults of the HTTP request rather than of the call in it, so its status says so. */
const HTTP_FAULTS = new Set<RefusalCode>([
  "unauthorized",
  "forbidden",
  "unknown_agent",
  "too_large",
  "unsupported_media_type",
  "unavailable",
]);

const failure = (id: Id, code: number, message: string) =>
  Response.json({ jsonrpc: "2.0", id, error: { code, message } });

/** In 0.3 `data` is an object, so the details are left out there. */
const errorBody = (id: Id, refusal: Refusal, legacy: boolean) => ({
  jsonrpc: "2.0",
  id,
  error: {
    code: A2A_ERRORS[refusal.code].rpc,
    message: refusal.message,
    data: legacy ? undefined : errorDetails(refusal),
  },
});

const isId = (id: unknown): id is Id => id === null || typeof id === "string" || typeof id === "number";

async function serve(context: AppContext): Promise<Response> {
  let id: Id = null;
  let legacy = false;
  try {
    const body = await readBody(context);
    const session = openSession(context, aidOf(context), body);
    requireJson(context, body);
    const request = parseJson(body);
    if (isObject(request) && isId(request.id)) id = request.id;
    if (
      !isObject(request) ||
      request.jsonrpc !== "2.0" ||
      typeof request.method !== "string" ||
      !isId(request.id ?? null)
    ) {
      return failure(
        id,
        INVALID_REQUEST,
        'The body must be one JSON-RPC request: {"jsonrpc": "2.0", "id", "method", "params"}.',
      );
    }
    const { method, params = {} } = request;
    // No version means 0.3. The two have no method name in common, so one of 1.0's is still understood.
    legacy = (versionOf(context) ?? (isMethod(method) ? "1.0" : "0.3")) === "0.3";
    if (legacy ? !isLegacyJsonRpcMethod(method) : !isMethod(method)) {
      return failure(id, METHOD_NOT_FOUND, `A2A ${legacy ? "0.3" : "1.0"} has no such method.`);
    }
    if (!isObject(params)) throw new Refusal("bad_request", "params must be an object.");

    const result = await (isMethod(method)
      ? METHODS[method](session, normalize(params) as JsonObject, "1.0")
      : callLegacy(session, method, params));
    const headers = { ...extensionHeaders(context), ...originHint(context) };
    if (!isStream(result)) return Response.json({ jsonrpc: "2.0", id, result }, { headers });
    return sendStream(context, result, headers, {
      event: (event) => ({ jsonrpc: "2.0", id, result: event }),
      error: (refusal) => errorBody(id, refusal, legacy),
    });
  } catch (error) {
    const refusal = asRefusal(error);
    const status = HTTP_FAULTS.has(refusal.code) ? A2A_ERRORS[refusal.code].http : 200;
    // Where an authentication failure was caught must not show, so its answer never has the request's id.
    const answer =
      refusal.code === "unauthorized" ? errorBody(null, refusal, false) : errorBody(id, refusal, legacy);
    return Response.json(answer, { status, headers: errorHeaders(refusal) });
  }
}

export const jsonRpc = new Hono<App>().post("/agents/:aid/", serve).post("/agents/:aid", serve);
