// The one seam over node:crypto, which signs and verifies synchronously and ten times faster than JavaScript.
import {
  createHmac,
  createPrivateKey,
  createPublicKey,
  type KeyObject,
  randomFillSync,
  sign,
  verify,
} from "node:crypto";
import { BoundedMap } from "./bounded-map.ts";
import { toBytes, toText } from "./bytes.ts";
import { isUsableKey, SIGNATURE_PATTERN } from "./ed25519.ts";
import { Refusal } from "./refusal.ts";

export { sha256, sha256OfHex } from "#sha256";

/** HMAC-SHA-256 in hex. */
export const hmac = (key: Uint8Array, data: string): string =>
  createHmac("sha256", key).update(data).digest("hex");

const POOL_BYTES = 4096;
let pool = new Uint8Array(0);

/** Drawn from a pool, because each call into the runtime costs more than the bytes do. */
export function randomBytes(count: number): Uint8Array {
  if (pool.length < count) pool = randomFillSync(new Uint8Array(POOL_BYTES));
  const drawn = pool.subarray(0, count);
  pool = pool.subarray(count);
  return drawn;
}

/** 128 random bits in hex: ids, salts and nonces. */
export const randomId = (): string => toText(randomBytes(16), "hex");

/** 256 random bits in base64url: private keys, node secrets and tokens. */
export const randomSecret = (): string => toText(randomBytes(32), "base64url");

export { KEY_PATTERN } from "./ed25519.ts";

export interface Signer {
  /** Ed25519, in base64url. */
  readonly publicKey: string;
  /** The signature, in base64url. */
  sign(message: string): string;
}

const PKCS8_PREFIX = {
  ed25519: "302e020100300506032b657004220420",
  x25519: "302e020100300506032b656e04220420",
};

function importPrivateKey(curve: keyof typeof PKCS8_PREFIX, seed: Uint8Array): KeyObject {
  const key = PKCS8_PREFIX[curve] + toText(seed, "hex");
  return createPrivateKey({ key, encoding: "hex", format: "der", type: "pkcs8" });
}

const publicKeyOf = (key: KeyObject): string => String(createPublicKey(key).export({ format: "jwk" }).x);

export const x25519PublicKey = (seed: Uint8Array): string => publicKeyOf(importPrivateKey("x25519", seed));

/** `privateKey` is a 32-byte Ed25519 seed in base64url. */
export function createSigner(privateKey: string): Signer {
  const seed = toBytes(privateKey, "base64url");
  if (seed.length !== 32)
    throw new Refusal("bad_request", "A private key is 32 bytes, as 43 characters of base64url.");
  const key = importPrivateKey("ed25519", seed);
  return {
    publicKey: publicKeyOf(key),
    sign: (message) => toText(sign(null, toBytes(message), key), "base64url"),
  };
}

export const publicJwk = (publicKey: string) => ({ kty: "OKP", crv: "Ed25519", x: publicKey });

const importedKeys = new BoundedMap<string, KeyObject | false>(1000);

export function verifySignature(publicKey: string, message: string, signature: string): boolean {
  const key = importedKeys.ensure(
    publicKey,
    () => isUsableKey(publicKey) && createPublicKey({ key: publicJwk(publicKey), format: "jwk" }),
  );
  if (!key || !SIGNATURE_PATTERN.test(signature)) return false;
  return verify(null, toBytes(message), key, toBytes(signature, "base64url"));
}
