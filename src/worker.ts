import { Hono } from "hono";
import type { Env } from "../durable-objects/runtime/env.ts";
import { Refusal } from "./protocol/refusal.ts";
import { jsonRpc } from "./routes/a2a/json-rpc.ts";
import { rest } from "./routes/a2a/rest.ts";
import { anp } from "./routes/anp.ts";
import { api } from "./routes/api.ts";
import { callbacks } from "./routes/callbacks.ts";
import { cards } from "./routes/cards.ts";
import { apiError } from "./routes/errors.ts";
import { files } from "./routes/files.ts";
import { listen } from "./routes/listen.ts";
import { mcp } from "./routes/mcp.ts";
import { isPage, servePage } from "./routes/pages.ts";
import { healthOf, misconfiguration } from "./routes/readiness.ts";
import type { App } from "./routes/request.ts";

export { HubObject } from "../durable-objects/hub/object.ts";
export { IdentityObject } from "../durable-objects/identity/object.ts";
export { JobObject } from "../durable-objects/job/object.ts";
export { LedgerObject } from "../durable-objects/ledger/object.ts";
export { SubnetObject } from "../durable-objects/subnet/object.ts";
export { VendorObject } from "../durable-objects/vendor/object.ts";

const app = new Hono<App>()
  .get("/healthz", (context) => context.json(healthOf(context.env)))
  .route("/api/v1", api)
  .route("/", cards)
  .route("/", jsonRpc)
  .route("/", rest)
  .route("/", callbacks)
  .route("/", files)
  .route("/", mcp)
  .route("/", listen)
  .route("/", anp)
  .notFound((context) =>
    isPage(context)
      ? servePage(context)
      : apiError(new Refusal("not_found", "Nothing is at this path. An identity is at /agents/<aid>/.")),
  )
  .onError(apiError);

export default {
  fetch(request, env, executionContext) {
    const fault = misconfiguration(env);
    return fault ? apiError(fault) : app.fetch(request, env, executionContext);
  },
} satisfies ExportedHandler<Env>;
