// Stands in for protocol/bytes.ts in a browser. Whatever the verifier's code imports from there must be here too.
import { concatBytes } from "@noble/hashes/utils.js";
import type * as seam from "../../protocol/bytes.ts";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const toBytes: typeof seam.toBytes = (text, encoding = "utf8") => {
  if (encoding === "utf8") return encoder.encode(text);
  return encoding === "hex" ? Uint8Array.fromHex(text) : Uint8Array.fromBase64(text, { alphabet: encoding });
};

export const toText: typeof seam.toText = (bytes, encoding = "utf8") => {
  if (encoding === "utf8") return decoder.decode(bytes);
  if (encoding === "hex") return bytes.toHex();
  return bytes.toBase64({ alphabet: encoding, omitPadding: encoding === "base64url" });
};

export const recode: typeof seam.recode = (text, from, to) => toText(toBytes(text, from), to);

export const byteLength: typeof seam.byteLength = (text) => toBytes(text).length;

export const concat: typeof seam.concat = (chunks) => concatBytes(...chunks);

export const KIB = 1024;
export const MIB = 1024 * KIB;
