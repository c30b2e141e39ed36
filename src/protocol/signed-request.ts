import { randomId, type Signer, sha256, verifySignature } from "./crypto.ts";
import { type KeyHistory, verifyKeyHistory } from "./key-history.ts";
import { unauthorized } from "./refusal.ts";
import { SECOND_MS } from "./time.ts";

export const MAX_SKEW_MS = 300 * SECOND_MS;

export const SIGNATURE_HEADER = "x-postern-signature";

/** Who signs: the node's admin, an identity's owner, or an identity (or bare key pair) as a peer. */
export type SigningIdentity =
  | { role: "admin"; signer: Signer }
  | { role: "operator"; aid: string; signer: Signer }
  | { role: "peer"; history: KeyHistory; signer: Signer };

export interface RequestFacts {
  method: string;
  url: string;
  body: string | Uint8Array;
}

export interface Claim {
  role: string;
  agent: string;
  timestamp: string;
  nonce: string;
}

/** How one protocol spells a signed request. */
export interface Profile {
  headerPrefix: string;
  nonce: RegExp;
  /** In milliseconds; NaN for a timestamp of another form. */
  timeOf(timestamp: string): number;
  signedText(claim: Claim, request: RequestFacts): string;
}

const POSTERN: Profile = {
  headerPrefix: "x-postern-",
  nonce: /^[\w-]{16,64}$/,
  timeOf: (timestamp) => (/^\d{1,12}$/.test(timestamp) ? Number(timestamp) * SECOND_MS : Number.NaN),
  signedText: (claim, request) =>
    `POSTERN/1\n${claim.role}\n${claim.agent}\n${request.method}\n${request.url}\n` +
    `${claim.timestamp}\n${claim.nonce}\n${sha256(request.body)}`,
};

export function signRequest(
  who: SigningIdentity,
  request: RequestFacts,
  now = Date.now(),
  nonce = randomId(),
): Record<string, string> {
  const agent = who.role === "admin" ? "admin" : who.role === "operator" ? who.aid : who.history.aid;
  const claim = { role: who.role, agent, timestamp: String(Math.floor(now / SECOND_MS)), nonce };
  return {
    "x-postern-role": claim.role,
    "x-postern-agent": claim.agent,
    "x-postern-timestamp": claim.timestamp,
    "x-postern-nonce": claim.nonce,
    "x-postern-keys": who.role === "peer" ? who.history.encoded : who.signer.publicKey,
    [SIGNATURE_HEADER]: who.signer.sign(POSTERN.signedText(claim, request)),
  };
}

/** What a valid signature shows. The receiver still has to know the key and spend the nonce. */
export type SignedBy = { nonce: string } & (
  | { role: "admin"; key: string }
  | { role: "operator"; aid: string; key: string }
  | { role: "peer"; aid: string; keys: string }
);

export type HeaderReader = (name: string) => string | null | undefined;

/** `urls` are the addresses under which the receiver may have been called. */
export type ReceivedRequest = Omit<RequestFacts, "url"> & { urls: string[] };

/** The one verifier. `signerOf` names the key that must have signed, and whom that proves. */
export function verifySigned<Who>(
  profile: Profile,
  header: HeaderReader,
  request: ReceivedRequest,
  now: number,
  signerOf: (claim: Claim) => { signedBy: Who; key: string },
): Who {
  const read = (name: string) => header(profile.headerPrefix + name) ?? "";
  const claim = {
    role: read("role"),
    agent: read("agent"),
    timestamp: read("timestamp"),
    nonce: read("nonce"),
  };
  const fresh = Math.abs(profile.timeOf(claim.timestamp) - now) <= MAX_SKEW_MS;
  if (!fresh || !profile.nonce.test(claim.nonce)) throw unauthorized();

  const { signedBy, key } = signerOf(claim);
  const signature = read("signature");
  const holdsFor = (url: string) =>
    verifySignature(key, profile.signedText(claim, { ...request, url }), signature);
  if (!request.urls.some(holdsFor)) throw unauthorized();
  return signedBy;
}

export const verifyRequest = (header: HeaderReader, request: ReceivedRequest, now: number): SignedBy =>
  verifySigned(POSTERN, header, request, now, (claim) => identify(claim, header("x-postern-keys") ?? ""));

function identify({ role, agent: aid, nonce }: Claim, keys: string): { signedBy: SignedBy; key: string } {
  if (role === "admin") return { signedBy: { role, key: keys, nonce }, key: keys };
  if (role === "operator") return { signedBy: { role, aid, key: keys, nonce }, key: keys };
  try {
    const history = verifyKeyHistory(keys);
    if (role === "peer" && history.aid === aid) {
      return { signedBy: { role, aid, keys: history.encoded, nonce }, key: history.current.signing_key };
    }
  } catch {
    // A bad history gets the same answer as any other failure.
  }
  throw unauthorized();
}
