// A2A 1.0's HTTP+JSON binding (specification, section 11).
import { Hono } from "hono";
import { normalize } from "../../protocol/a2a.ts";
import { isObject, type JsonObject, parseJson } from "../../protocol/json.ts";
import { A2A_ERRORS, errorDetails } from "../../protocol/json-rpc.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { asRefusal, errorHeaders } from "../errors.ts";
import { type App, type AppContext, aidOf, openSession, readBody } from "../request.ts";
import { isStream, METHODS, type MethodName } from "./methods.ts";
import { extensionHeaders, requireJson, versionOf } from "./negotiation.ts";
import { sendStream } from "./sse.ts";

const TASK = "/tasks/(?<id>[^/:]+)";
const PUSH_CONFIGS = "/tasks/(?<taskId>[^/]+)/pushNotificationConfigs";

/** Hono reads a colon as a parameter, and A2A ends its paths in `:verb`, so they are matched here. */
const ROUTES = Object.entries({
  "POST /message:send": "SendMessage",
  "POST /message:stream": "SendStreamingMessage",
  "GET /tasks": "ListTasks",
  [`GET ${TASK}`]: "GetTask",
  [`POST ${TASK}:cancel`]: "CancelTask",
  [`(?:GET|POST) ${TASK}:subscribe`]: "SubscribeToTask",
  [`POST ${PUSH_CONFIGS}`]: "CreateTaskPushNotificationConfig",
  [`GET ${PUSH_CONFIGS}`]: "ListTaskPushNotificationConfigs",
  [`GET ${PUSH_CONFIGS}/(?<id>.+)`]: "GetTaskPushNotificationConfig",
  [`DELETE ${PUSH_CONFIGS}/(?<id>.+)`]: "DeleteTaskPushNotificationConfig",
  "GET /extendedAgentCard": "GetExtendedAgentCard",
} satisfies Record<string, MethodName>).map(([pattern, method]) => ({
  pattern: new RegExp(`^${pattern}$`),
  method,
}));

const A2A_JSON = "application/a2a+json";

function route({ req }: AppContext): { method: MethodName; pathParams: JsonObject } {
  for (const { pattern, method } of ROUTES) {
    const match = pattern.exec(`${req.method} /${req.param("path")}`);
    if (match) return { method, pathParams: { ...match.groups } };
  }
  throw new Refusal("not_found", "A2A has no method at this path.");
}

/** A query has only strings. What does not convert is left for the schema to refuse. */
function queryParams({ req }: AppContext): JsonObject {
  const params = normalize(req.query()) as JsonObject;
  const flag = String(params.includeArtifacts).toLowerCase();
  return flag === "true" || flag === "false" ? { ...params, includeArtifacts: flag === "true" } : params;
}

const errorBody = (refusal: Refusal) => ({
  error: {
    code: A2A_ERRORS[refusal.code].http,
    status: A2A_ERRORS[refusal.code].status,
    message: refusal.message,
    details: errorDetails(refusal),
  },
});

async function serve(context: AppContext): Promise<Response> {
  const { req } = context;
  const asked = req.header("content-type") ?? req.header("accept");
  const contentType = { "Content-Type": asked?.includes(A2A_JSON) ? A2A_JSON : "application/json" };
  try {
    const { method, pathParams } = route(context);
    const body = await readBody(context);
    const session = openSession(context, aidOf(context), body);
    versionOf(context, ["1.0"]);
    requireJson(context, body);
    const given = body.length > 0 ? normalize(parseJson(body)) : queryParams(context);
    if (!isObject(given)) throw new Refusal("bad_request", "The body must be a JSON object.");

    const result = await METHODS[method](session, { ...given, ...pathParams }, "1.0");
    const headers = extensionHeaders(context);
    if (isStream(result))
      return sendStream(context, result, headers, { event: (event) => event, error: errorBody });
    return Response.json(result, { headers: { ...contentType, ...headers } });
  } catch (error) {
    const refusal = asRefusal(error);
    return Response.json(errorBody(refusal), {
      status: A2A_ERRORS[refusal.code].http,
      headers: { ...contentType, ...errorHeaders(refusal) },
    });
  }
}

export const rest = new Hono<App>().all("/agents/:aid/rest/:path{.+}", serve);
