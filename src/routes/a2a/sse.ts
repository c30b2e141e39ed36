import { streamSSE } from "hono/streaming";
import type { Refusal } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { asRefusal } from "../errors.ts";
import type { AppContext } from "../request.ts";
import type { EventStream } from "./methods.ts";

/** A silent stream gets dropped on the way, and never learns that its client has left. */
const HEARTBEAT_MS = 15 * SECOND_MS;

export function sendStream(
  context: AppContext,
  events: EventStream<unknown>,
  headers: Record<string, string>,
  wrap: { event(event: unknown): unknown; error(refusal: Refusal): unknown },
): Response {
  for (const [name, value] of Object.entries(headers)) context.header(name, value);
  return streamSSE(context, async (stream) => {
    const left = new AbortController();
    stream.onAbort(() => left.abort());
    const heartbeat = setInterval(() => void stream.write(": heartbeat\n\n"), HEARTBEAT_MS);
    try {
      for await (const event of events(left.signal))
        await stream.writeSSE({ data: JSON.stringify(wrap.event(event)) });
    } catch (error) {
      await stream.writeSSE({ event: "error", data: JSON.stringify(wrap.error(asRefusal(error))) });
    } finally {
      clearInterval(heartbeat);
    }
  });
}
