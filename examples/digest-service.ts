// A service as Postern calls it: a POST of the arguments, answered with JSON.
// Usage: node examples/digest-service.ts TOKEN_FILE [PORT]
import { hash, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

const sha256 = (text: string) => hash("sha256", text, "buffer");

async function answer(request: IncomingMessage, token: string): Promise<[status: number, body: object]> {
  // Anyone who reaches the port can set X-ANet-Caller. Only the token shows that the node did.
  if (!timingSafeEqual(sha256(request.headers.authorization ?? ""), sha256(`Bearer ${token}`))) {
    return [401, { error: "unauthorized" }];
  }
  const args = (await json(request).catch(() => null)) as { text?: unknown } | null;
  if (typeof args?.text !== "string") return [400, { error: "text_required" }];
  return [200, { sha256: sha256(args.text).toString("hex"), caller: request.headers["x-anet-caller"] }];
}

/** Returns the service's URL. */
export async function serveDigest(token: string, port: number): Promise<string> {
  const server = createServer((request, response) => {
    void answer(request, token).then(([status, body]) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body)),
    );
  });
  // Closing an idle connection just as the node reuses it would leave that call's outcome unknown.
  server.keepAliveTimeout = 120_000;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/digest`;
}

if (import.meta.main) {
  const [tokenFile, port = "8472"] = process.argv.slice(2);
  if (!tokenFile) throw new Error("Usage: node examples/digest-service.ts TOKEN_FILE [PORT]");
  console.log(`Serving ${await serveDigest(readFileSync(tokenFile, "utf8").trim(), Number(port))}`);
}
