import { Hono } from "hono";
import { stubOf } from "../../durable-objects/runtime/call-object.ts";
import { listenPath } from "../protocol/listen.ts";
import { Refusal } from "../protocol/refusal.ts";
import { execute } from "./execute.ts";
import { type App, aidOf, openSession } from "./request.ts";

/** The listener's socket goes straight through to its object, which can hibernate while it holds it. */
export const listen = new Hono<App>().get(listenPath(":aid"), async (context) => {
  if (context.req.header("upgrade")?.toLowerCase() !== "websocket")
    throw new Refusal("bad_request", "This path takes a WebSocket. Connect with: postern listen");
  const session = openSession(context, aidOf(context), new Uint8Array());
  // Whoever may see the listeners may be one. The operation checks the role and spends the nonce.
  await execute(session, "listen.status", {});
  return stubOf(session.env, "listen.status", session.objectName).fetch("https://object/listen", {
    headers: { Upgrade: "websocket", Credential: JSON.stringify(session.envelope.credential) },
  });
});
