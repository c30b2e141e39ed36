// Which keys and signatures are acceptable at all, whichever library then checks them.
import { Point } from "@noble/ed25519";
import { toBytes } from "./bytes.ts";

export const KEY_PATTERN = /^[\w-]{43}$/;

/** The last character holds four spare bits, which must be zero so that a signature has one spelling. */
export const SIGNATURE_PATTERN = /^[\w-]{85}[AQgw]$/;

/** A small-order key would accept one signature for many messages. */
export function isUsableKey(publicKey: string): boolean {
  try {
    return KEY_PATTERN.test(publicKey) && !Point.fromBytes(toBytes(publicKey, "base64url")).isSmallOrder();
  } catch {
    return false;
  }
}
