// C2SP tlog-checkpoint: a signed note whose one signature covers the whole chain.
import { concat, recode, toBytes, toText } from "./bytes.ts";
import { type Signer, sha256, verifySignature } from "./crypto.ts";
import { checkKeyCovers, type KeyHistory } from "./key-history.ts";
import type { TreeHead } from "./merkle.ts";
import { notVerified } from "./refusal.ts";

const ED25519_NOTE_TYPE = "\x01";
const KEY_ID_BYTES = 4;

const originOf = (aid: string): string => `postern/${aid}`;

const noteText = (aid: string, head: TreeHead): string =>
  `${originOf(aid)}\n${head.size}\n${recode(head.root, "hex", "base64")}\n`;

function keyId(aid: string, publicKey: string): string {
  const named = concat([toBytes(`${originOf(aid)}\n${ED25519_NOTE_TYPE}`), toBytes(publicKey, "base64url")]);
  return sha256(named).slice(0, KEY_ID_BYTES * 2);
}

export function signCheckpoint(aid: string, signer: Signer, head: TreeHead): string {
  const text = noteText(aid, head);
  const signature = keyId(aid, signer.publicKey) + recode(signer.sign(text), "base64url", "hex");
  return `${text}\n— ${originOf(aid)} ${recode(signature, "hex", "base64")}\n`;
}

/** The tree head that a key of `history` vouches for. */
export function verifyCheckpoint(note: string, history: KeyHistory): TreeHead {
  const [, origin, size, root, stamp] = /^(.+)\n(\d{1,15})\n(.{44})\n\n— \1 (\S+)\n$/.exec(note) ?? [];
  if (!size || !root || !stamp) throw notVerified("The checkpoint is not a signed note.");
  if (origin !== originOf(history.aid)) throw notVerified(`The checkpoint is not one of ${history.aid}.`);

  const head = { size: Number(size), root: recode(root, "base64", "hex") };
  const stampBytes = toBytes(stamp, "base64");
  const id = toText(stampBytes.subarray(0, KEY_ID_BYTES), "hex");
  const signature = toText(stampBytes.subarray(KEY_ID_BYTES), "base64url");
  const key = history.events.find((event) => keyId(history.aid, event.signing_key) === id)?.signing_key;
  if (!key || !verifySignature(key, noteText(history.aid, head), signature)) {
    throw notVerified("The checkpoint's signature does not hold under the key history.");
  }
  checkKeyCovers(history, key, head);
  return head;
}
