import { Hono } from "hono";
import { cors } from "hono/cors";
import { etag } from "hono/etag";
import { THE_NODE } from "../../durable-objects/runtime/call-object.ts";
import { CARD_PATH } from "../protocol/ids.ts";
import { withLegacyFields } from "../protocol/own-card.ts";
import { Refusal } from "../protocol/refusal.ts";
import { statedVersion } from "./a2a/negotiation.ts";
import { execute } from "./execute.ts";
import { type App, type AppContext, aidOf, originOf, sessionAs } from "./request.ts";

/** These documents are public, so whatever credentials come with the request are beside the point. */
const asNode = (context: AppContext, objectName: string) => sessionAs(context, objectName, { kind: "node" });

async function serveCard(context: AppContext, aid: string): Promise<Response> {
  const { card, updated_at } = await execute(asNode(context, aid), "identity.card", {});
  // Clients of both generations ask without a version, so they get a card that both can read.
  return context.json(statedVersion(context)?.startsWith("1.") ? card : withLegacyFields(card), 200, {
    "Cache-Control": "public, max-age=60",
    "Last-Modified": new Date(updated_at).toUTCString(),
    Vary: "A2A-Version",
  });
}

/** A page may read a card from any origin, and the version header makes its browser ask first. */
const anyOrigin = cors({ allowMethods: ["GET"], allowHeaders: ["A2A-Version"] });

export const cards = new Hono<App>()
  .use(`/agents/:aid/${CARD_PATH}`, anyOrigin)
  .use(`/${CARD_PATH}`, anyOrigin)
  .get(`/agents/:aid/${CARD_PATH}`, etag(), (context) => serveCard(context, aidOf(context)))
  .get("/agents/:aid/keys", async (context) =>
    context.json(await execute(asNode(context, aidOf(context)), "identity.keys", {})),
  )
  .get(`/${CARD_PATH}`, etag(), async (context) => {
    const { aid } = await execute(asNode(context, THE_NODE), "node.default", {});
    if (aid) return serveCard(context, aid);
    const where = `${originOf(context)}/agents/<aid>/${CARD_PATH}`;
    throw new Refusal("not_found", `This node has no default identity. Each identity's card is at ${where}`);
  });
