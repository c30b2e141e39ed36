// A result that would flood a model's context is handed over in pieces, each of which names the next call.
import * as z from "zod";
import { jsonObject } from "../protocol/a2a.ts";
import { byteLength, KIB } from "../protocol/bytes.ts";
import { sha256 } from "../protocol/crypto.ts";
import type { JsonObject } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import type { Pieces } from "./tool.ts";

export const MAX_RESULT_BYTES = 24 * KIB;

export const sizeOf = (result: JsonObject): number => byteLength(JSON.stringify(result));

export const position = z
  .string()
  .regex(/^\d{1,9}\.[0-9a-f]{12}$/, "must be copied from cut.read_on")
  .describe("Only to read on in a result that was cut: copy it from cut.read_on");

export const cut = z.object({
  note: z.string(),
  offset: z.int(),
  length: z.int().describe("Characters in the whole"),
  read_on: z.object({ tool: z.string(), arguments: jsonObject }).optional(),
  json: z.string().describe("The pieces, joined, are the rest of the result as JSON"),
});

/** It vouches for what has been read, so the whole may grow meanwhile but pieces of two versions never join. */
const positionAt = (whole: string, offset: number): string =>
  `${offset}.${sha256(whole.slice(0, offset)).slice(0, 12)}`;

/** The largest piece that fits, from the start or from a position that an earlier piece gave. */
export function pieceOf({ head, body, source }: Pieces, from: string | undefined): JsonObject {
  const whole = JSON.stringify(body);
  const offset = from ? Number.parseInt(from, 10) : 0;
  if (from && from !== positionAt(whole, offset))
    throw new Refusal("conflict", "The part already read has changed. Read it again, without `from`.");

  let span = MAX_RESULT_BYTES;
  for (;;) {
    const taken = whole.slice(offset, offset + span);
    const json = taken.isWellFormed() ? taken : taken.slice(0, -1);
    const end = offset + json.length;
    const more = end < whole.length;
    const piece = {
      ...head,
      cut: {
        note: more
          ? "The result is too large for one answer. `json` is a piece of it; for the next, make the call in `read_on`."
          : "This is the last piece.",
        offset,
        length: whole.length,
        ...(more && {
          read_on: { ...source, arguments: { ...source.arguments, from: positionAt(whole, end) } },
        }),
        json,
      },
    };
    const size = sizeOf(piece);
    if (size <= MAX_RESULT_BYTES || span < KIB) return piece;
    span = Math.floor((json.length * MAX_RESULT_BYTES * 0.98) / size);
  }
}
