import { Hono } from "hono";
import { THE_NODE } from "../../durable-objects/runtime/call-object.ts";
import { isOnApi } from "../operations/declare.ts";
import { declarations, type OperationName } from "../operations/index.ts";
import { openApiDocument } from "../operations/openapi.ts";
import { parseJson } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import { requireJson } from "./a2a/negotiation.ts";
import { execute } from "./execute.ts";
import { type App, type AppContext, aidOf, openSession, originHint, originOf, readBody } from "./request.ts";

async function serve(context: AppContext, objectName: string): Promise<Response> {
  const name = context.req.param("operation") ?? "";
  const declaration = declarations.get(name);
  if (
    !declaration ||
    !isOnApi(declaration) ||
    (declaration.object !== "directory" && (declaration.object === "identity") === (objectName === THE_NODE))
  ) {
    throw new Refusal("not_found", "No such operation is at this path; /api/v1/openapi.json lists them.");
  }
  const body = await readBody(context);
  const session = openSession(context, objectName, body);
  // Credentials come in headers, which no page can send to another origin unasked.
  if (
    declaration.object === "identity" &&
    session.envelope.credential.kind === "anonymous" &&
    declaration.role === "anonymous"
  )
    requireJson(context, body);
  const output = await execute(session, name as OperationName, body.length > 0 ? parseJson(body) : {});
  return Response.json(output, { headers: originHint(context) });
}

export const api = new Hono<App>()
  .get("/openapi.json", (context) => context.json(openApiDocument(originOf(context))))
  .post("/agents/:aid/:operation", (context) => serve(context, aidOf(context)))
  .post("/:operation", (context) => serve(context, THE_NODE));
