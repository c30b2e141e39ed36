import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { JsonObject } from "../../src/protocol/json.ts";

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export type Respond = (request: Received, response: ServerResponse) => unknown;

export interface TestService {
  url: string;
  received: Received[];
  stop(): Promise<void>;
}

export const echo: Respond = ({ body }, response) => response.end(body);

/** A real HTTP server on loopback that remembers what it was sent. */
export async function startService(
  respond: Respond = echo,
  server: Server = createServer(),
): Promise<TestService> {
  const received: Received[] = [];
  // Closing an idle connection just as the node reuses it would make a call's outcome unknown.
  server.keepAliveTimeout = 0;
  server.on("request", (request, response) => {
    text(request).then(
      (body) => {
        received.push({ path: request.url ?? "", headers: request.headers, body });
        return respond(received.at(-1) as Received, response);
      },
      () => response.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    received,
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** The config of an identity with one public capability. */
export const serving = (
  id: string,
  url: string,
  more: { limits?: JsonObject; capability?: JsonObject } = {},
) => ({
  inbound: { public_capabilities: [{ id, ...more.limits }] },
  modules: { service: { capabilities: [{ id, url, ...more.capability }] } },
});
