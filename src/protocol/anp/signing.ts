// The three things that ANP/0.1 signs: a registration, a request and an event (sections 2 to 4).
import { toBytes } from "../bytes.ts";
import { randomId, type Signer, sha256 } from "../crypto.ts";
import { canonicalJson } from "../json.ts";
import type { Profile, RequestFacts } from "../signed-request.ts";
import { isoTime } from "../time.ts";
import { ANP, parseInstant } from "./formats.ts";

export const fingerprintOf = (publicKey: string): string => sha256(toBytes(publicKey, "base64url"));

export const payloadHash = (payload: unknown): string => sha256(canonicalJson(payload));

export const registrationText = (publicKey: string): string => `${ANP}\nregister\n${publicKey}`;

export const authorshipText = (kind: string, hash: string): string => `${ANP}\n${kind}\n${hash}`;

/** It covers the path alone, and not the caller's id: whoever holds the key is the caller. */
export const ANP_PROFILE = {
  headerPrefix: "x-anp-",
  nonce: /^.{1,120}$/,
  timeOf: parseInstant,
  signedText: ({ timestamp, nonce }: { timestamp: string; nonce: string }, { method, url, body }) =>
    `${ANP}\n${method}\n${new URL(url).pathname}\n${timestamp}\n${nonce}\n${sha256(body)}`,
} satisfies Profile;

export function signAnpRequest(
  agentId: string,
  signer: Signer,
  request: RequestFacts,
  now = Date.now(),
  nonce = randomId(),
): Record<string, string> {
  const timestamp = isoTime(now);
  return {
    "x-anp-agent": agentId,
    "x-anp-timestamp": timestamp,
    "x-anp-nonce": nonce,
    "x-anp-signature": signer.sign(ANP_PROFILE.signedText({ timestamp, nonce }, request)),
  };
}
