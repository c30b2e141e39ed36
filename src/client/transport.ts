import { concat, MIB } from "../protocol/bytes.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Credentials } from "./credentials.ts";

/** All the memory that a Worker has, so no node's answer is larger. Anyone else's must not use up ours. */
const MAX_ANSWER_BYTES = 128 * MIB;

interface Exchange {
  method: "GET" | "POST";
  url: string;
  credentials: Credentials;
  json?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export interface Outgoing {
  method: string;
  headers?: Record<string, string>;
  body?: string | Iterable<Uint8Array>;
  signal?: AbortSignal;
}

export interface Incoming {
  status: number;
  body: AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** Lets go of a body that will not be read. */
  discard(): unknown;
}

/** One HTTP request, which follows no redirect. */
export type Transport = (url: URL, outgoing: Outgoing) => Promise<Incoming>;

function streamOf(pieces: Iterable<Uint8Array>) {
  const rest = pieces[Symbol.iterator]();
  const body = new ReadableStream<Uint8Array>({
    pull(controller) {
      const next = rest.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
  });
  // Node needs `duplex` for a streamed body. It is spread in, since a user's DOM types do not know it.
  return { body, duplex: "half", redirect: "error" } as const;
}

let transport: Transport = async (url, { body, ...outgoing }) => {
  const sent = typeof body === "object" ? streamOf(body) : { body };
  const response = await fetch(url, { redirect: "manual", ...outgoing, ...sent });
  return { status: response.status, body: response.body ?? [], discard: () => response.body?.cancel() };
};

/** Replaces `fetch` for every client of this process. */
export function useTransport(chosen: Transport): void {
  transport = chosen;
}

export const noAnswer = ({ origin }: URL, { cause, message }: Error): Refusal =>
  new Refusal("unavailable", `No answer from ${origin}: ${cause instanceof Error ? cause.message : message}`);

/** What `read` makes of the answer. No answer, or half of one, is refused as `unavailable`. */
export async function send<Value>(
  url: URL,
  outgoing: Outgoing,
  read: (incoming: Incoming) => Promise<Value>,
): Promise<Value> {
  try {
    return await read(await transport(url, outgoing));
  } catch (error) {
    throw error instanceof Refusal ? error : noAnswer(url, error as Error);
  }
}

/** The pieces as one. `onSize` is told how much there is so far, and may throw to end the reading. */
export async function gather(pieces: Incoming["body"], onSize: (size: number) => void): Promise<Uint8Array> {
  const taken: Uint8Array[] = [];
  let size = 0;
  for await (const piece of pieces) {
    size += piece.length;
    onSize(size);
    taken.push(piece);
  }
  return concat(taken);
}

function objectIn(text: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** An answer that is not a JSON object comes from no node, and is refused as `unavailable` too. */
export const answerTo = (url: URL, outgoing: Outgoing) =>
  send(url, outgoing, async ({ status, body }) => {
    const bytes = await gather(body, (size) => {
      if (size > MAX_ANSWER_BYTES)
        throw new Refusal("bad_answer", `${url.origin} answered with over ${MAX_ANSWER_BYTES / MIB} MiB.`);
    });
    const answer = objectIn(new TextDecoder().decode(bytes));
    if (answer) return { status, answer };
    throw new Refusal(
      "unavailable",
      `${url.origin} answered HTTP ${status}, but not as a Postern node does.`,
    );
  });

/** One JSON request. */
export async function exchange({ method, credentials, json, headers, signal, ...target }: Exchange) {
  const url = new URL(target.url);
  const body = json === undefined ? undefined : JSON.stringify(json);
  const proof = credentials({ method, url: url.href, body: body ?? "" });
  const sent = { "content-type": "application/json", ...headers, ...proof };
  return answerTo(url, { method, body, headers: sent, signal });
}

export function refusalIn(status: number, answer: JsonObject): Refusal {
  const {
    code = "unavailable",
    message = `HTTP ${status}`,
    retry,
  } = (answer.error ?? {}) as Partial<Refusal>;
  return new Refusal(code, message, retry);
}

/** The body of a successful answer in the API's own format, or the refusal that it carries. */
export async function request<Answer>(call: Exchange): Promise<Answer> {
  const { status, answer } = await exchange(call);
  if (status < 300) return answer as Answer;
  throw refusalIn(status, answer);
}
