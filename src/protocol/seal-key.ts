// An identity's sealing keys, as its owner key vouches for them. The node's own key has no say in it.
import * as z from "zod";
import { KEY_PATTERN, type Signer, verifySignature } from "./crypto.ts";
import { canonicalJson } from "./json.ts";
import { type KeyHistory, longerHistory, verifyKeyHistory } from "./key-history.ts";
import { notVerified } from "./refusal.ts";

const publicKey = z.string().regex(KEY_PATTERN);

export const sealKey = z.strictObject({
  encryption_key: publicKey.describe("X25519"),
  signing_key: publicKey.describe("Ed25519"),
  issued_at: z.int().min(0).describe("In milliseconds; of two by one owner key, the later counts"),
  keys: z.string().describe("The key history, whose last owner key signs"),
  signature: z.string().max(86),
});
export type SealKey = z.infer<typeof sealKey>;

export type SealPair = Pick<SealKey, "encryption_key" | "signing_key">;

const signedText = (fields: Omit<SealKey, "signature">): string =>
  `postern-seal-key\n${canonicalJson(fields)}`;

export function signSealKey(pair: SealPair, history: KeyHistory, owner: Signer, issuedAt: number): SealKey {
  const { encryption_key, signing_key } = pair;
  const fields = { encryption_key, signing_key, issued_at: issuedAt, keys: history.encoded };
  return { ...fields, signature: owner.sign(signedText(fields)) };
}

/** The history of the identity whose keys these are. */
export function verifySealKey({ signature, ...fields }: SealKey): KeyHistory {
  const history = verifyKeyHistory(fields.keys);
  if (!verifySignature(history.current.owner_key, signedText(fields), signature))
    throw notVerified(`The sealing key is not signed by the owner key of ${history.aid}.`);
  return history;
}

/** An owner key may have been replaced because it was stolen, so what it signed ends with it. */
export function checkSealKeyStands(key: SealKey, known: KeyHistory): void {
  const signedUnder = verifySealKey(key);
  if (longerHistory(signedUnder, known).current.owner_key !== signedUnder.current.owner_key)
    throw notVerified(`The sealing key of ${known.aid} is signed by a retired owner key.`);
}

/** A later owner key outranks any date that an earlier one wrote. */
export function supersedes(key: SealKey, other: SealKey): boolean {
  const [history, otherHistory] = [verifyKeyHistory(key.keys), verifyKeyHistory(other.keys)];
  const { owner_key } = longerHistory(history, otherHistory).current;
  return history.current.owner_key === otherHistory.current.owner_key
    ? key.issued_at > other.issued_at
    : history.current.owner_key === owner_key;
}

/** Both public keys as one word, for a person to carry to the operator or to compare. */
export const pairText = ({ encryption_key, signing_key }: SealPair): string =>
  `seal1.${encryption_key}.${signing_key}`;

export const isSamePair = (one?: SealPair, other?: SealPair): boolean =>
  Boolean(one && other && pairText(one) === pairText(other));

export function readPairText(text: string): SealPair | undefined {
  const [, encryption_key, signing_key] = /^seal1\.([\w-]{43})\.([\w-]{43})$/.exec(text) ?? [];
  return encryption_key && signing_key ? { encryption_key, signing_key } : undefined;
}
