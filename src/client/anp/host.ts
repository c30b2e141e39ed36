// One request to a buyer host. The host is the other party, so its answer is bounded in size and time.
import * as z from "zod";
import { API_BASE } from "../../protocol/anp/formats.ts";
import { MIB, readAtMost } from "../../protocol/bytes.ts";
import { isObject, type JsonObject, parseJson } from "../../protocol/json.ts";
import { Refusal, type RefusalCode } from "../../protocol/refusal.ts";
import { MINUTE_MS } from "../../protocol/time.ts";
import type { Credentials } from "../credentials.ts";
import { noAnswer } from "../transport.ts";

export const MAX_LOG_BYTES = 64 * MIB;

/** Each host names its own codes, so the status decides. */
const CODES: Record<number, RefusalCode> = {
  401: "unauthorized",
  403: "forbidden",
  404: "not_found",
  409: "conflict",
  413: "too_large",
  429: "rate_limited",
};

const refused = z.object({ error: z.object({ message: z.string() }) });

/** Posts `json`, or gets if there is none. `host` may have a path, under which the API stands. */
export async function askHost(
  host: string,
  path: string,
  credentials: Credentials,
  json?: object,
): Promise<JsonObject> {
  const url = new URL(`${host.replace(/\/+$/, "")}${API_BASE}/${path}`);
  const [method, body] = json ? ["POST", JSON.stringify(json)] : ["GET", undefined];
  const headers = {
    "content-type": "application/json",
    ...credentials({ method, url: url.href, body: body ?? "" }),
  };
  const { status, bytes } = await fetch(url, {
    method,
    body,
    headers,
    redirect: "manual",
    signal: AbortSignal.timeout(MINUTE_MS),
  })
    .then(async (response) => ({ status: response.status, bytes: await readAtMost(response, MAX_LOG_BYTES) }))
    .catch((error) => Promise.reject(noAnswer(url, error)));
  if (!bytes) throw new Refusal("bad_answer", `${url.origin} answered with over ${MAX_LOG_BYTES / MIB} MiB.`);

  let answer: unknown;
  try {
    answer = parseJson(bytes);
  } catch {
    // Refused below, with the status.
  }
  if (status < 300 && isObject(answer)) return answer;
  const said = refused.safeParse(answer).data?.error.message;
  if (said === undefined)
    throw new Refusal("bad_answer", `${url.origin} answered HTTP ${status}, but not as an ANP host does.`);
  const code = CODES[status] ?? (status < 500 ? "bad_request" : "unavailable");
  throw new Refusal(code, `${url.origin} refused: ${said.slice(0, 500).toWellFormed()}`);
}
