// A service on a Unix socket, which needs no port and no public address. It says who called it.
// Usage: node examples/whoami-service.ts TOKEN_FILE SOCKET
import { hash, timingSafeEqual } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";

const [tokenFile, socket] = process.argv.slice(2);
if (!tokenFile || !socket) throw new Error("Usage: node examples/whoami-service.ts TOKEN_FILE SOCKET");

const digest = (text: string) => hash("sha256", text, "buffer");
const expected = digest(`Bearer ${readFileSync(tokenFile, "utf8").trim()}`);

rmSync(socket, { force: true });
createServer(({ headers }, response) => {
  const answer = (status: number, body: object) =>
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  // Any process that can open the socket can name a caller. Only the token shows that the listener did.
  if (!timingSafeEqual(digest(headers.authorization ?? ""), expected)) answer(401, { error: "unauthorized" });
  else answer(200, { caller: headers["x-anet-caller"] ?? null, call: headers["x-anet-call"] });
}).listen(socket, () => console.log(`Serving unix://${socket}:/whoami`));
