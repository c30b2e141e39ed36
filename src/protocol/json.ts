import canonicalize from "canonicalize";
import { byteLength } from "./bytes.ts";
import { Refusal } from "./refusal.ts";

export const MAX_DEPTH = 64;

export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** RFC 8785. Everything that `parseJson` returns can be written this way. */
export const canonicalJson = (value: unknown): string => canonicalize(value) ?? "null";

export const jsonBytes = (value: object): number => byteLength(JSON.stringify(value));

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: false });

/** JSON from outside: bounded in depth, and free of the values that canonical JSON cannot hold. */
export function parseJson(source: string | Uint8Array, maxDepth = MAX_DEPTH): unknown {
  let value: unknown;
  try {
    value = JSON.parse(typeof source === "string" ? source : strictUtf8.decode(source));
  } catch (error) {
    throw new Refusal("bad_json", `Not valid UTF-8 JSON: ${(error as Error).message.toWellFormed()}`);
  }
  checkValue(value, maxDepth, maxDepth);
  return value;
}

function checkValue(value: unknown, depthLeft: number, maxDepth: number): void {
  if (typeof value === "string") {
    if (!value.isWellFormed()) throw new Refusal("bad_request", "A JSON string holds a lone surrogate.");
  } else if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new Refusal("bad_request", "A JSON number is out of range.");
  } else if (typeof value === "object" && value !== null) {
    if (depthLeft === 0) throw new Refusal("bad_request", `JSON nests deeper than ${maxDepth} levels.`);
    if (Array.isArray(value)) {
      for (const item of value) checkValue(item, depthLeft - 1, maxDepth);
    } else {
      for (const key in value) {
        checkValue(key, depthLeft, maxDepth);
        checkValue((value as JsonObject)[key], depthLeft - 1, maxDepth);
      }
    }
  }
}

/** Whether two objects have the same JSON under each of these keys. */
export const agreeOn = <Value>(keys: readonly (keyof Value)[], one: Value, other: NoInfer<Value>): boolean =>
  keys.every((key) => canonicalJson(one[key] ?? null) === canonicalJson(other[key] ?? null));
