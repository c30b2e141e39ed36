import { isObject, type JsonObject } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Credentials } from "./credentials.ts";

export interface Exchange {
  method: "GET" | "POST";
  url: string;
  credentials: Credentials;
  json?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export const noAnswer = ({ origin }: URL, { cause, message }: Error): Refusal =>
  new Refusal("unavailable", `No answer from ${origin}: ${cause instanceof Error ? cause.message : message}`);

/** What is not a JSON object from a node, or no answer at all, is refused as `unavailable`. */
export async function answerOf(url: URL, sending: Promise<Response>) {
  let response: Response;
  let text: string;
  try {
    response = await sending;
    text = await response.text();
  } catch (error) {
    throw noAnswer(url, error as Error);
  }
  const answer = response.headers.get("content-type")?.includes("json")
    ? (JSON.parse(text) as unknown)
    : undefined;
  if (!isObject(answer)) {
    throw new Refusal(
      "unavailable",
      `${url.origin} answered HTTP ${response.status}, but not as a Postern node does.`,
    );
  }
  return { status: response.status, answer };
}

/** One JSON request. */
export async function exchange({ method, credentials, json, headers, signal, ...target }: Exchange) {
  const url = new URL(target.url);
  const body = json === undefined ? undefined : JSON.stringify(json);
  const proof = credentials({ method, url: url.href, body: body ?? "" });
  const sent = { "content-type": "application/json", ...headers, ...proof };
  return answerOf(url, fetch(url, { method, body, headers: sent, redirect: "manual", signal }));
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
