// Stands in for protocol/crypto.ts in a browser, whose own cryptography is not synchronous.
import { hashes, verify } from "@noble/ed25519";
import { sha256 as digest, sha512 } from "@noble/hashes/sha2.js";
import { randomBytes } from "@noble/hashes/utils.js";
import type * as seam from "../../protocol/crypto.ts";
import { isUsableKey, SIGNATURE_PATTERN } from "../../protocol/ed25519.ts";
import { toBytes, toText } from "./bytes.ts";

hashes.sha512 = sha512;

export { KEY_PATTERN } from "../../protocol/ed25519.ts";

export const sha256: typeof seam.sha256 = (data) =>
  toText(digest(typeof data === "string" ? toBytes(data) : data), "hex");

export const sha256OfHex: typeof seam.sha256OfHex = (hex) => sha256(toBytes(hex, "hex"));

export const randomId: typeof seam.randomId = () => toText(randomBytes(16), "hex");

export const randomSecret: typeof seam.randomSecret = () => toText(randomBytes(32), "base64url");

export const verifySignature: typeof seam.verifySignature = (publicKey, message, signature) =>
  isUsableKey(publicKey) &&
  SIGNATURE_PATTERN.test(signature) &&
  verify(toBytes(signature, "base64url"), toBytes(message), toBytes(publicKey, "base64url"), {
    zip215: false,
  });
