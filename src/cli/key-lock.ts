// A locked key file holds its key encrypted under a passphrase: locked.1.SALT.NONCE.CIPHERTEXT.TAG
import { createCipheriv, createDecipheriv, scryptSync } from "node:crypto";
import { concat, MIB, toBytes, toText } from "../protocol/bytes.ts";
import { randomBytes } from "../protocol/crypto.ts";
import { Refusal } from "../protocol/refusal.ts";
import { askInSecret } from "./ask-in-secret.ts";

const PREFIX = "locked.1.";
const LOCKED = /^locked\.1\.([\w-]{22})\.([\w-]{16})\.([\w-]{58})\.([\w-]{22})$/;

/** OWASP's figures for scrypt. Changing them needs a new version in the prefix. */
const SCRYPT = { N: 2 ** 17, r: 8, p: 1, maxmem: 256 * MIB };

/** What a passphrase stretches to. A home's keys share one, so that a command pays for it once. */
export interface Lock {
  salt: string;
  secret: Uint8Array;
}

const encode = (bytes: Uint8Array): string => toText(bytes, "base64url");
const decode = (text: string): Uint8Array => toBytes(text, "base64url");

export const isLocked = (text: string): boolean => text.startsWith(PREFIX);

export const passphraseFromEnvironment = (): string | undefined =>
  process.env.POSTERN_PASSPHRASE || undefined;

export const newLock = (passphrase: string, salt = encode(randomBytes(16))): Lock => ({
  salt,
  secret: scryptSync(passphrase.normalize("NFKC"), decode(salt), 32, SCRYPT),
});

export function lockKey(key: string, { salt, secret }: Lock): string {
  const nonce = randomBytes(12);
  const cipher = createCipheriv("aes-256-gcm", secret, nonce);
  const sealed = concat([cipher.update(key), cipher.final()]);
  return PREFIX + [salt, encode(nonce), encode(sealed), encode(cipher.getAuthTag())].join(".");
}

function passphraseFor(source: string): string {
  const passphrase = passphraseFromEnvironment() ?? askInSecret("Passphrase: ");
  if (passphrase !== undefined) return passphrase;
  throw new Refusal(
    "forbidden",
    `${source} is locked. The operator runs this on a terminal, or with POSTERN_PASSPHRASE set.`,
  );
}

let lastOpened: Lock | undefined;

/** Asks for the passphrase, once in a command. `source` says where the text came from. */
export function unlockKey(text: string, source: string): { key: string; lock: Lock } {
  const [, salt, nonce = "", sealed = "", tag = ""] = LOCKED.exec(text) ?? [];
  if (!salt) throw new Refusal("bad_request", `${source} holds a damaged key. Restore it from a backup.`);
  const lock = lastOpened?.salt === salt ? lastOpened : newLock(passphraseFor(source), salt);
  const decipher = createDecipheriv("aes-256-gcm", lock.secret, decode(nonce)).setAuthTag(decode(tag));
  try {
    const key = toText(concat([decipher.update(decode(sealed)), decipher.final()]));
    lastOpened = lock;
    return { key, lock };
  } catch {
    throw new Refusal("forbidden", `That passphrase does not unlock ${source}`);
  }
}
