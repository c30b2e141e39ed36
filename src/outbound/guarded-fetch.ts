import { readAtMost } from "../protocol/bytes.ts";
import type { Failure } from "../protocol/outcome.ts";
import { type Reach, urlProblem } from "../protocol/url-guard.ts";

export interface Outbound {
  url: string;
  method?: "GET" | "POST";
  headers: Record<string, string>;
  body?: string;
  /** For the whole exchange, the reading of the answer included. */
  timeoutMs: number;
  reach: Reach;
}

export type Fetched<Value> = { value: Value } | { failure: Failure };

export class TooLarge extends Error {}

/** For use inside `guardedFetch`, which reports a longer body as `result_too_large`. */
export async function readBody(response: Response, maxBytes: number): Promise<Uint8Array> {
  const body = await readAtMost(response, maxBytes);
  if (!body) throw new TooLarge();
  return body;
}

/** The same bound, for a body that is read as it arrives. */
export function boundedBody(response: Response, maxBytes: number): ReadableStream<Uint8Array> | undefined {
  let size = 0;
  return response.body?.pipeThrough(
    new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        size += chunk.length;
        if (size > maxBytes) throw new TooLarge();
        controller.enqueue(chunk);
      },
    }),
  );
}

/** A failed handshake is the one thrown error that proves the request was never sent. */
const HANDSHAKE_FAILED = /TLS handshake failed|TLS peer's certificate is not trusted/;

/** The node's only way out: it checks the URL, follows no redirect, and bounds the time. */
export function guardedFetch<Value>(
  request: Outbound,
  read: (response: Response) => Promise<Value>,
): Promise<Fetched<Value>> {
  if (urlProblem(request.url, request.reach)) return Promise.resolve({ failure: "unreachable" });
  return boundedFetch(fetch, request, read);
}

/** Thrown by a transport that knows the request never left. */
export class NotSent extends Error {}

/** One exchange within its time, and how it failed. A listener shares this, with a transport of its own. */
export async function boundedFetch<Value>(
  transport: (url: string, init: RequestInit) => Promise<Response>,
  { url, method = "POST", headers, body, timeoutMs }: Omit<Outbound, "reach">,
  read: (response: Response) => Promise<Value>,
): Promise<Fetched<Value>> {
  const abort = new AbortController();
  // A timer that outlived the request would keep the object from hibernating.
  const timer = setTimeout(() => abort.abort(), timeoutMs);
  try {
    const response = await transport(url, {
      method,
      headers,
      body,
      redirect: "manual",
      signal: abort.signal,
    });
    const value = await read(response);
    if (!response.bodyUsed && !response.body?.locked) await response.body?.cancel();
    return { value };
  } catch (error) {
    if (abort.signal.aborted) return { failure: "timeout" };
    abort.abort();
    if (error instanceof TooLarge) return { failure: "result_too_large" };
    const unsent = error instanceof NotSent || HANDSHAKE_FAILED.test(String(error));
    return { failure: unsent ? "unreachable" : "connection_lost" };
  } finally {
    clearTimeout(timer);
  }
}
