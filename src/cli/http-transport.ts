// The client's requests over node:http, because loading Node's `fetch` takes as long as starting Node.
import type { Agent, IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import type { Incoming, Transport } from "../client/transport.ts";
import { MINUTE_MS, SECOND_MS } from "../protocol/time.ts";
import { VERSION } from "../protocol/version.ts";

const CONNECT_TIMEOUT_MS = 10 * SECOND_MS;
const SILENCE_TIMEOUT_MS = 5 * MINUTE_MS;
/** workerd closes a connection that has been idle for five seconds. */
const REUSE_WITHIN_MS = 4 * SECOND_MS;

const lastAnswered = new WeakMap<Socket, number>();

/** By the clock, since no timer runs and no close is noticed while a passphrase is being typed. */
function closeStale({ freeSockets }: Agent): void {
  for (const socket of Object.values(freeSockets).flat())
    if (socket && Date.now() - (lastAnswered.get(socket) ?? 0) > REUSE_WITHIN_MS) socket.destroy();
}

async function incoming(response: IncomingMessage): Promise<Incoming> {
  const plain = { status: Number(response.statusCode), body: response, discard: () => response.destroy() };
  if (response.headers["content-encoding"] !== "gzip") return plain;
  return { ...plain, body: response.compose((await import("node:zlib")).createGunzip()) };
}

export const sendOverHttp: Transport = async (url, { body, headers, ...outgoing }) => {
  const http = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  closeStale(http.globalAgent);
  const request = http.request(url, {
    ...outgoing,
    headers: { "user-agent": `postern/${VERSION}`, "accept-encoding": "gzip", ...headers },
    timeout: CONNECT_TIMEOUT_MS,
  });
  // This takes over from the option above once the socket has connected.
  request.setTimeout(SILENCE_TIMEOUT_MS, () => request.destroy(new Error("timed out")));
  const answered = new Promise<IncomingMessage>((resolve, reject) => {
    request.on("response", resolve);
    // A host with several addresses fails with an error for each, and no message of its own.
    request.on("error", (error) => reject(error instanceof AggregateError ? error.errors[0] : error));
  });
  if (typeof body === "object") (await import("node:stream")).Readable.from(body).pipe(request);
  else request.end(body);
  const response = await answered;
  lastAnswered.set(response.socket, Date.now());
  return incoming(response);
};
