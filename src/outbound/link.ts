// How a requester reaches a provider, whatever and wherever that is.
import type { Message, SendResponse, Task } from "../protocol/a2a.ts";
import { MIB, toText } from "../protocol/bytes.ts";
import { isObject, type JsonObject, MAX_DEPTH, parseJson } from "../protocol/json.ts";
import { outcomeOfResponse } from "../protocol/outcome.ts";
import { Refusal } from "../protocol/refusal.ts";
import { MINUTE_MS } from "../protocol/time.ts";
import { readInTurn } from "./answer-room.ts";
import { guardedFetch, type Outbound } from "./guarded-fetch.ts";

/** Each method throws `NoAnswer` if it is worth trying again, and a `Refusal` if it is not. */
export interface Link {
  send(message: Message, waitForResult: boolean): Promise<SendResponse>;
  get(id: string, historyLength?: number): Promise<Task>;
  cancel(id: string): Promise<Task>;
  /** Absent if the provider cannot push to this node. */
  subscribe?(id: string, afterSeq: number): Promise<unknown>;
}

export class NoAnswer extends Error {
  /** False only if the request certainly never arrived. */
  readonly mayHaveArrived: boolean;

  constructor(message: string, mayHaveArrived: boolean) {
    super(message);
    this.mayHaveArrived = mayHaveArrived;
  }
}

/** A full task, with room for its envelope. */
const MAX_ANSWER_BYTES = 17 * MIB;

export interface Answer {
  status: number;
  headers: Headers;
  body: Uint8Array;
}

/** One exchange with another node or agent. Only a 2xx or a 4xx counts as its answer. */
export async function exchange(
  request: Omit<Outbound, "timeoutMs"> & { timeoutMs?: number },
  maxBytes = MAX_ANSWER_BYTES,
): Promise<Answer> {
  const { host } = new URL(request.url);
  const { timeoutMs = MINUTE_MS } = request;
  const until = Date.now() + timeoutMs;
  const fetched = await guardedFetch({ ...request, timeoutMs }, async (response) => ({
    status: response.status,
    body: await readInTurn(response, maxBytes, until),
    headers: response.headers,
  }));
  if ("failure" in fetched) {
    if (fetched.failure === "result_too_large")
      throw new Refusal("bad_answer", `The answer from ${host} is too large.`);
    throw new NoAnswer(`No answer from ${host} (${fetched.failure}).`, fetched.failure !== "unreachable");
  }
  const { status, body } = fetched.value;
  if (status >= 300 && status < 400) throw new Refusal("bad_answer", `${host} answered with a redirect.`);
  if (status < 500 && status !== 408 && status !== 429) return fetched.value;
  // A proxy's 503 proves that the request was not taken. A node's own does only if it says so.
  const text = toText(body);
  const turnedAway =
    outcomeOfResponse(status, "").effect === "UNAVAILABLE" &&
    (!text.includes("anet.reason") || text.includes('"anet.effect_status":"UNAVAILABLE"'));
  throw new NoAnswer(`${host} answered HTTP ${status}.`, !turnedAway);
}

/** An answer nests the same content a little deeper than a request does. */
const MAX_ANSWER_DEPTH = MAX_DEPTH + 8;

export function readAnswer(body: Uint8Array): JsonObject | undefined {
  try {
    const answer = parseJson(body, MAX_ANSWER_DEPTH);
    return isObject(answer) ? answer : undefined;
  } catch {
    return undefined;
  }
}

/** The refusal for a 4xx whose body says nothing that A2A defines. */
export const refusalOfStatus = (status: number, url: string): Refusal =>
  new Refusal(status === 401 ? "unauthorized" : "forbidden", `${new URL(url).host} answered HTTP ${status}.`);
