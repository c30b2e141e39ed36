// In workerd each native hash makes objects that are slow to collect, so short inputs are hashed in JavaScript.
import { sha256 as noble } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { sha256 as native } from "./sha256.ts";

const SHORT = 1024;

const encoder = new TextEncoder();
// UTF-8 takes at most three bytes for each UTF-16 unit.
const input = new Uint8Array(3 * SHORT);
const output = new Uint8Array(new ArrayBuffer(noble.outputLen));
const [fresh, state] = [noble.create(), noble.create()];

export function sha256(data: string | Uint8Array): string {
  if (data.length > SHORT) return native(data);
  const bytes = typeof data === "string" ? input.subarray(0, encoder.encodeInto(data, input).written) : data;
  fresh._cloneInto(state).update(bytes).digestInto(output);
  return bytesToHex(output);
}

export const sha256OfHex = (hex: string): string => sha256(input.subarray(0, input.setFromHex(hex).written));
