/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// Each file of pages starts with that line because an installed package is bundled without a tsconfig.
import assets from "virtual:browser-assets";
import { Hono } from "hono";
import { REFUSAL_STATUS, Refusal } from "../protocol/refusal.ts";
import { asRefusal } from "../routes/errors.ts";
import type { App, AppContext } from "../routes/request.ts";
import { PublicPage } from "./layout.tsx";
import { operatorPages } from "./operator/routes.ts";
import { Empty } from "./parts.tsx";
import { agentPage } from "./public/agent.tsx";
import { directoryPage } from "./public/directory.tsx";
import { operationPage, referencePage } from "./public/reference.tsx";
import { verifyPage } from "./public/verify.tsx";

const noSuchPage = () => new Refusal("not_found", "There is no page at this address.");

/** Scripts are allowed by hash, so that no other file that this origin serves can run as one. */
const policyFor = (path: string): string =>
  [
    "default-src 'none'",
    `script-src '${assets["page.js"].integrity}' '${assets["verifier.js"].integrity}'`,
    "style-src 'self'",
    "img-src data:",
    `connect-src ${path.startsWith("/console") ? "'self'" : "'none'"}`,
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

function serveAsset(context: AppContext): Response {
  const [name, asset] = Object.entries(assets).find(([known]) => known === context.req.param("name")) ?? [];
  if (!name || !asset) throw noSuchPage();
  const isCurrent = context.req.query("v") === asset.integrity;
  return context.body(asset.text, 200, {
    "Content-Type": `text/${name.endsWith(".css") ? "css" : "javascript"}; charset=utf-8`,
    // The runtime compresses a body that is declared so.
    ...(context.req.header("accept-encoding")?.includes("gzip") && { "Content-Encoding": "gzip" }),
    Vary: "Accept-Encoding",
    "Cache-Control": isCurrent ? "public, max-age=31536000, immutable" : "no-store",
  });
}

function errorPage(error: unknown, context: AppContext) {
  const { code, message } = asRefusal(error);
  const title = REFUSAL_STATUS[code] === 404 ? "Not found" : "That did not work";
  return context.html(
    <PublicPage title={title}>
      <Empty title={title}>
        <p>{message}</p>
        <a class="button" href={context.req.path.startsWith("/console") ? "/console" : "/"}>
          Back to the start
        </a>
      </Empty>
    </PublicPage>,
    REFUSAL_STATUS[code],
  );
}

export const pages = new Hono<App>({ strict: false })
  .use(async (context, next) => {
    context.header("Content-Security-Policy", policyFor(context.req.path));
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Referrer-Policy", "same-origin");
    context.header("Cross-Origin-Opener-Policy", "same-origin");
    context.header("Cache-Control", "no-store");
    await next();
  })
  .get("/", directoryPage)
  .get("/agents/:aid", (context) => agentPage(context, context.req.param("aid")))
  .get("/agent", (context) => agentPage(context, context.req.query("url")))
  .get("/verify", verifyPage)
  .get("/reference", referencePage)
  .get("/reference/:operation", operationPage)
  .get("/assets/:name", serveAsset)
  .route("/console", operatorPages)
  .notFound((context) => errorPage(noSuchPage(), context))
  .onError(errorPage);
