import { isUtf8 } from "node:buffer";
import { MIB, toText } from "../protocol/bytes.ts";
import { sha256 } from "../protocol/crypto.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { guardedFetch, readBody } from "./guarded-fetch.ts";

const TIMEOUT_MS = 20 * SECOND_MS;

/** The text that a notification's sender hosts. Nothing of it is shown unless it has the promised hash. */
export async function fetchHostedText(url: string, hash: string | undefined, reach: Reach): Promise<string> {
  const fetched = await guardedFetch(
    { url, method: "GET", headers: {}, timeoutMs: TIMEOUT_MS, reach },
    async (response) => (response.ok ? readBody(response, MIB) : `HTTP ${response.status}`),
  );
  const body = "failure" in fetched ? fetched.failure : fetched.value;
  if (typeof body === "string")
    throw new Refusal("bad_answer", `The content_url gave no content of 1 MiB or less (${body}).`);
  if (`sha256:${sha256(body)}` !== hash)
    throw notVerified("The content does not have the hash that its sender gave.");
  if (!isUtf8(body)) throw new Refusal("bad_answer", "The content is not UTF-8 text.");
  return toText(body);
}
