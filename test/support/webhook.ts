// What a service or an auto_reply webhook can do with the request that it got.
import type { ServerResponse } from "node:http";
import type { Received } from "./service.ts";

export function answerWith(response: ServerResponse, reply: unknown): void {
  response.setHeader("Content-Type", "application/json").end(JSON.stringify(reply));
}

/** One event of a streamed reply. */
export function sendEvent(response: ServerResponse, reply: unknown): void {
  if (!response.headersSent) response.setHeader("Content-Type", "text/event-stream");
  response.write(`data: ${JSON.stringify(reply)}\n\n`);
}

/** Posts to the callback URL that came with a request, by default under the token that came with it. */
export async function callBack(
  { headers }: Received,
  report: unknown,
  token = headers["x-anet-callback-token"],
) {
  const response = await fetch(String(headers["x-anet-callback"]), {
    method: "POST",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: JSON.stringify(report),
  });
  return { status: response.status, body: await response.json() };
}
