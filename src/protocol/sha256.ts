import { hash } from "node:crypto";
import { toBytes } from "./bytes.ts";

/** SHA-256 in hex. */
export const sha256 = (data: string | Uint8Array): string => hash("sha256", data, "hex");

/** The same, of a few digests' worth of bytes that are given in hex. */
export const sha256OfHex = (hex: string): string => sha256(toBytes(hex, "hex"));
