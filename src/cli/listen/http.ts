// HTTP to this machine's own servers, which the operator named: over TCP or a Unix socket.
import { request as httpRequest, type IncomingMessage } from "node:http";
import { request as httpsRequest } from "node:https";
import { Readable } from "node:stream";
import { NotSent } from "../../outbound/guarded-fetch.ts";
import { parseUnixUrl } from "../../protocol/local-service.ts";

const WITHOUT_BODY = new Set([204, 205, 304]);

function responseOf(incoming: IncomingMessage): Response {
  const { statusCode: status = 0, headersDistinct } = incoming;
  const headers = Object.entries(headersDistinct).map(([name, values]): [string, string] => [
    name,
    String(values),
  ]);
  if (WITHOUT_BODY.has(status)) incoming.resume();
  const body = WITHOUT_BODY.has(status) ? null : (Readable.toWeb(incoming) as ReadableStream<Uint8Array>);
  return new Response(body, { status, headers });
}

/**
 * Like `fetch`, but it takes `unix://` URLs, follows no redirect and has no time limit of its own. Each
 * request has a new connection, so that a failure to connect proves that nothing was sent.
 */
export async function localFetch(url: string, init: RequestInit = {}): Promise<Response> {
  const socket = parseUnixUrl(url);
  const options = {
    method: init.method,
    headers: Object.fromEntries(new Headers(init.headers)),
    signal: init.signal ?? undefined,
    agent: false,
  };
  const secure = /^https:/i.test(url);
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = socket
      ? httpRequest({ ...options, ...socket })
      : (secure ? httpsRequest : httpRequest)(url, options);
    let connected = false;
    request
      .on("socket", (opened) => opened.once(secure ? "secureConnect" : "connect", () => (connected = true)))
      .on("error", (error: NodeJS.ErrnoException) =>
        reject(connected ? error : new NotSent(error.message || error.code)),
      )
      .on("response", resolve)
      .end(init.body ?? undefined);
  });
  return responseOf(incoming);
}
