import { type Signer, sha256 } from "../crypto.ts";
import { isoTime } from "../time.ts";
import { ANP, type SessionEvent } from "./formats.ts";
import { authorshipText, fingerprintOf, payloadHash } from "./signing.ts";

/** Where a session's chain ends. */
export interface Head {
  event_count: number;
  chain_head: string;
}

export const EMPTY_CHAIN: Head = { event_count: 0, chain_head: "0".repeat(64) };

type Hashed = Pick<SessionEvent, "seq" | "actor" | "kind" | "payload_hash" | "prev_hash" | "at">;

export const eventHash = (
  sessionId: string,
  { seq, actor, kind, payload_hash, prev_hash, at }: Hashed,
): string => sha256([ANP, sessionId, seq, actor, kind, payload_hash, prev_hash, at].join("\n"));

/** A payload with its author's signature, before it has a place in a chain. */
export type Authored = Pick<SessionEvent, "kind" | "payload" | "payload_hash" | "signature" | "signer">;

export function author(signer: Signer, { kind, payload }: Pick<SessionEvent, "kind" | "payload">): Authored {
  const payload_hash = payloadHash(payload);
  const signature = signer.sign(authorshipText(kind, payload_hash));
  return { kind, payload, payload_hash, signature, signer: fingerprintOf(signer.publicKey) };
}

/** Needs only the head, so an append costs the same however long the chain is. */
export function nextEvent(
  session: Head & { id: string },
  actor: SessionEvent["actor"],
  { kind, payload, payload_hash, signature, signer }: Authored,
  now: number,
): SessionEvent {
  const linked = {
    seq: session.event_count + 1,
    actor,
    kind,
    payload,
    payload_hash,
    prev_hash: session.chain_head,
  };
  const at = isoTime(now);
  return { ...linked, event_hash: eventHash(session.id, { ...linked, at }), signature, signer, at };
}
