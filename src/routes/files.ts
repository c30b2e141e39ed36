// A file's link is its credential. The bytes pass through as a stream, so the Worker holds none of them.
import { Hono } from "hono";
import { toBytes, toText } from "../protocol/bytes.ts";
import { UNKNOWN_MEDIA_TYPE } from "../protocol/files.ts";
import { execute } from "./execute.ts";
import { type App, type AppContext, aidOf, sessionAs } from "./request.ts";

const asNode = (context: AppContext) => sessionAs(context, aidOf(context), { kind: "node" });

/** Whatever a file holds, no browser may run it on the node's origin, and no cache outlive its link. */
const attachmentHeaders = (name: string) => ({
  "Content-Type": UNKNOWN_MEDIA_TYPE,
  "Content-Disposition": `attachment; filename="${name.replace(/[^ -~]/gu, "_")}"; filename*=UTF-8''${encodeURIComponent(name)}`,
  "X-Content-Type-Options": "nosniff",
  "Content-Security-Policy": "sandbox; default-src 'none'",
  "Cache-Control": "no-store",
  "Referrer-Policy": "no-referrer",
});

export const files = new Hono<App>()
  .put("/agents/:aid/uploads/:id/:secret", async (context) => {
    const { id, secret } = context.req.param();
    const body = context.req.raw.body ?? new Blob([]).stream();
    return context.json(await execute(asNode(context), "blob.write", { id, secret, body }));
  })
  .get("/agents/:aid/files/:id/:secret", async (context) => {
    const { id, secret } = context.req.param();
    const { body, name, size, sha256 = "" } = await execute(asNode(context), "blob.read", { id, secret });
    const digest = `sha-256=:${toText(toBytes(sha256, "hex"), "base64")}:`;
    const headers = { ...attachmentHeaders(name), "Repr-Digest": digest };
    if (context.req.raw.method === "HEAD") {
      await body.cancel();
      return new Response(null, { headers: { ...headers, "Content-Length": String(size) } });
    }
    // With its length declared, a download that is cut short fails instead of looking whole.
    return new Response(body.pipeThrough(new FixedLengthStream(size)), { headers });
  });
