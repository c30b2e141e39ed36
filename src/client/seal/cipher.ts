// AES-256-GCM under a key that encrypts one plaintext only, so its nonce can be fixed.
import { createCipheriv, createDecipheriv } from "node:crypto";
import type { Part } from "../../protocol/a2a.ts";
import { concat, toBytes, toText } from "../../protocol/bytes.ts";
import { notVerified } from "../../protocol/refusal.ts";

const NONCE = new Uint8Array(12);
const KEY_BYTES = 32;

/** In a file part's metadata, inside an envelope: the `opener` of the bytes behind its link. */
const FILE_KEY = "anet.file_key";

/** The tag goes with the key, so that the ciphertext is no longer than the plaintext and a full file fits. */
export function encrypt(key: Uint8Array, bytes: Uint8Array): { ciphertext: Uint8Array; opener: Uint8Array } {
  const cipher = createCipheriv("aes-256-gcm", key, NONCE);
  const ciphertext = concat([cipher.update(bytes), cipher.final()]);
  return { ciphertext, opener: concat([key, cipher.getAuthTag()]) };
}

export function decrypt(opener: Uint8Array, ciphertext: Uint8Array): Uint8Array {
  try {
    const key = opener.subarray(0, KEY_BYTES);
    const decipher = createDecipheriv("aes-256-gcm", key, NONCE, { authTagLength: 16 });
    decipher.setAuthTag(opener.subarray(KEY_BYTES));
    return concat([decipher.update(ciphertext), decipher.final()]);
  } catch {
    throw notVerified("The sealed bytes do not match their key.");
  }
}

export const withFileKey = (part: Part, opener: Uint8Array): Part => ({
  ...part,
  metadata: { ...part.metadata, [FILE_KEY]: toText(opener, "base64url") },
});

export const isEncryptedFile = ({ metadata }: Part): boolean => metadata?.[FILE_KEY] !== undefined;

/** The file itself, from the bytes that were stored for it. */
export const plainFile = (part: Part, stored: Uint8Array): Uint8Array =>
  isEncryptedFile(part) ? decrypt(toBytes(String(part.metadata?.[FILE_KEY]), "base64url"), stored) : stored;
