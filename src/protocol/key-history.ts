import * as z from "zod";
import { BoundedMap } from "./bounded-map.ts";
import { recode } from "./bytes.ts";
import { KEY_PATTERN, type Signer, sha256, verifySignature } from "./crypto.ts";
import { canonicalJson, parseJson } from "./json.ts";
import type { TreeHead } from "./merkle.ts";
import { notVerified, Refusal } from "./refusal.ts";
import { validate } from "./validate.ts";

/** A history travels in a request header, and Cloudflare allows 16 KB for one. */
export const MAX_KEY_EVENTS = 20;

export const hexDigest = z.string().regex(/^[0-9a-f]{64}$/, "must be 64 hex digits");
export const treeHead = z.strictObject({ size: z.int().min(0), root: hexDigest });

const publicKey = z.string().regex(KEY_PATTERN);

const keyEvent = z.strictObject({
  seq: z.int().min(0),
  signing_key: publicKey,
  owner_key: publicKey,
  /** Rotations only: the previous event's id, and the evidence that the retired key vouches for. */
  prev: hexDigest.optional(),
  chain: treeHead.optional(),
});
type KeyEvent = z.infer<typeof keyEvent>;

const signedEvents = z
  .array(z.strictObject({ event: keyEvent, signatures: z.array(z.string()).max(3) }))
  .min(1)
  .max(MAX_KEY_EVENTS);
type SignedEvent = z.infer<typeof signedEvents>[number];

/** A history whose links and signatures hold. Only this module makes one. */
export interface KeyHistory {
  readonly aid: string;
  /** The form that travels: base64url of the events' canonical JSON. */
  readonly encoded: string;
  readonly events: readonly (KeyEvent & { id: string })[];
  readonly current: KeyEvent & { id: string };
}

const signedText = (event: KeyEvent): string => `postern-key-event\n${canonicalJson(event)}`;

/** The owner in force signs each event, and so does each key that it introduces. */
function requiredSigners(event: KeyEvent, previous: KeyEvent | undefined): string[] {
  const keys = [previous?.owner_key ?? event.owner_key, event.owner_key];
  if (event.signing_key !== previous?.signing_key) keys.push(event.signing_key);
  return [...new Set(keys)];
}

const decode = (encoded: string): SignedEvent[] =>
  validate(signedEvents, parseJson(recode(encoded, "base64url", "utf8")), "not_verified");

const encode = (events: SignedEvent[]): string => recode(canonicalJson(events), "utf8", "base64url");

const verified = new BoundedMap<string, KeyHistory>(250);

export const verifyKeyHistory = (encoded: string): KeyHistory =>
  verified.ensure(encoded, () => {
    const signed = decode(encoded);
    const events = signed.map(({ event }) => ({ ...event, id: sha256(signedText(event)) }));
    signed.forEach(({ event, signatures }, seq) => {
      const previous = events[seq - 1];
      const linked = event.seq === seq && event.prev === previous?.id && !event.chain === !previous;
      if (!linked || (event.chain?.size ?? 0) < (previous?.chain?.size ?? 0)) {
        throw notVerified(`Key event ${seq} does not follow the one before it.`);
      }
      const signers = requiredSigners(event, previous);
      if (!signers.every((key, index) => verifySignature(key, signedText(event), signatures[index] ?? ""))) {
        throw notVerified(`Key event ${seq} lacks a valid signature.`);
      }
    });
    const [first, current] = [events[0], events.at(-1)];
    if (!first || !current) throw notVerified("The key history is empty.");
    return { aid: `aid_${first.id}`, encoded: encode(signed), events, current };
  });

function appendEvent(earlier: SignedEvent[], event: KeyEvent, signers: Signer[]): KeyHistory {
  const signatures = requiredSigners(event, earlier.at(-1)?.event).map(
    (key) => signers.find((signer) => signer.publicKey === key)?.sign(signedText(event)) ?? "",
  );
  return verifyKeyHistory(encode([...earlier, { event, signatures }]));
}

export const incept = (owner: Signer, signing: Signer): KeyHistory =>
  appendEvent([], { seq: 0, signing_key: signing.publicKey, owner_key: owner.publicKey }, [owner, signing]);

/** Replaces the signing key, the owner key or both, as of the evidence `chain`. */
export function rotate(
  history: KeyHistory,
  change: { owner: Signer; chain: TreeHead; newSigning?: Signer; newOwner?: Signer },
): KeyHistory {
  const { owner, chain, newSigning, newOwner = owner } = change;
  if (history.events.length >= MAX_KEY_EVENTS)
    throw new Refusal("too_large", `An identity's keys can be rotated ${MAX_KEY_EVENTS - 1} times at most.`);
  const event = {
    seq: history.events.length,
    prev: history.current.id,
    chain,
    signing_key: newSigning?.publicKey ?? history.current.signing_key,
    owner_key: newOwner.publicKey,
  };
  return appendEvent(decode(history.encoded), event, [owner, newOwner, newSigning ?? owner]);
}

/** True if `later` is `earlier` or continues it. */
export const extendsHistory = (later: KeyHistory, earlier: KeyHistory): boolean =>
  later.events[earlier.current.seq]?.id === earlier.current.id;

/** The longer of two accounts of one identity's keys; they must not disagree. */
export function longerHistory(one: KeyHistory, other: KeyHistory | undefined): KeyHistory {
  if (!other || extendsHistory(one, other)) return one;
  if (extendsHistory(other, one)) return other;
  throw notVerified(
    one.aid === other.aid
      ? `Two key histories of ${one.aid} disagree: one of them is a fork.`
      : `Expected the keys of ${other.aid}, but these belong to ${one.aid}.`,
  );
}

/** A key vouches only for the evidence between the rotation that brought it in and the one that retired it. */
export function checkKeyCovers(history: KeyHistory, signingKey: string, head: TreeHead): void {
  const lastUse = history.events.findLastIndex((event) => event.signing_key === signingKey);
  if (lastUse < 0) throw notVerified("The signing key is not in the key history.");
  const start = history.events.find((event) => event.signing_key === signingKey)?.chain;
  if (start && head.size < start.size) {
    throw notVerified(`The chain is cut: it had ${start.size} records when its signing key came into use.`);
  }
  const limit = history.events[lastUse + 1]?.chain;
  if (limit && (head.size > limit.size || (head.size === limit.size && head.root !== limit.root))) {
    throw notVerified(`The signing key was retired at record ${limit.size} and cannot vouch for this.`);
  }
}
