import { Hono } from "hono";
import type { Run } from "../mcp/tool.ts";
import { aidOfToken } from "../protocol/ids.ts";
import { Refusal, unauthorized } from "../protocol/refusal.ts";
import { asRefusal } from "./errors.ts";
import { execute } from "./execute.ts";
import { type App, type AppContext, bearerToken, openSession, ownUrls, readBody } from "./request.ts";

/** A browser names the page that calls, and no page but the node's own may (MCP, Streamable HTTP, Security). */
function checkOrigin(context: AppContext): void {
  const origin = context.req.header("origin");
  if (origin !== undefined && !ownUrls(context).some((url) => new URL(url).origin === origin))
    throw new Refusal("forbidden", "A page from another origin may not use MCP here.");
}

export const mcp = new Hono<App>().all("/mcp", async (context) => {
  const body = await readBody(context);
  checkOrigin(context);
  const aid = aidOfToken(bearerToken(context));
  if (!aid) throw unauthorized();
  const session = openSession(context, aid, body);
  // A signature beside the token would make the tools the operator's.
  if (session.envelope.credential.kind !== "bearer") throw unauthorized();
  const run: Run = (name, input) =>
    execute(session, name, input).catch((error) => Promise.reject(asRefusal(error)));

  // Only the identity knows its tokens, and a client must learn of a bad one when it connects.
  await run("identity.show", {}).catch((refusal: Refusal) => {
    throw refusal.code === "unknown_agent" ? unauthorized() : refusal;
  });
  // Loaded on first use, so that an isolate that serves only A2A never builds the library's schemas.
  const { serveRequest } = await import("../mcp/http.ts");
  const { url, method, headers } = context.req.raw;
  return serveRequest(new Request(url, { method, headers, body: body.length > 0 ? body : null }), run);
});
