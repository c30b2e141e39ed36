import { createCipheriv, createDecipheriv, createSecretKey, type KeyObject } from "node:crypto";
import { concat, toBytes, toText } from "../../src/protocol/bytes.ts";
import { hmac, randomBytes } from "../../src/protocol/crypto.ts";

const CIPHER = "aes-256-gcm";
const IV_BYTES = 12;
const TAG_BYTES = 16;

/** Encrypts what is stored. `place` names where a value belongs, so that it opens nowhere else. */
export class Vault {
  readonly #cipherKey: KeyObject;
  readonly #tagKey: Uint8Array;

  /** `secret` is 32 random bytes in base64url. */
  constructor(secret: string) {
    const derive = (purpose: string) => toBytes(hmac(toBytes(secret, "base64url"), purpose), "hex");
    this.#cipherKey = createSecretKey(derive("postern-cipher"));
    this.#tagKey = derive("postern-tag");
  }

  sealBytes(place: string, bytes: Uint8Array): Uint8Array {
    const iv = randomBytes(IV_BYTES);
    const cipher = createCipheriv(CIPHER, this.#cipherKey, iv).setAAD(toBytes(place));
    return concat([iv, cipher.update(bytes), cipher.final(), cipher.getAuthTag()]);
  }

  openBytes(place: string, sealed: Uint8Array): Uint8Array {
    const decipher = createDecipheriv(CIPHER, this.#cipherKey, sealed.subarray(0, IV_BYTES));
    decipher.setAAD(toBytes(place)).setAuthTag(sealed.subarray(-TAG_BYTES));
    return concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]);
  }

  seal(place: string, value: unknown): Uint8Array {
    return this.sealBytes(place, toBytes(JSON.stringify(value)));
  }

  open<Value>(place: string, sealed: Uint8Array): Value {
    return JSON.parse(toText(this.openBytes(place, sealed)));
  }

  /** The same, for a value kept inside JSON. */
  sealText(place: string, value: unknown): string {
    return toText(this.seal(place, value), "base64");
  }

  openText<Value>(place: string, sealed: string): Value {
    return this.open(place, toBytes(sealed, "base64"));
  }

  /** A digest that only this vault's holder can compute, so that its input cannot be guessed from it. */
  tag(purpose: string, text: string): string {
    return hmac(this.#tagKey, `${purpose}\n${text}`);
  }
}
