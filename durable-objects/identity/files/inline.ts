// How many bytes of inline files unlisted callers have sent today.
import type { Part } from "../../../src/protocol/a2a.ts";
import { inlineBytesIn } from "../../../src/protocol/files.ts";
import { utcDay } from "../../../src/protocol/time.ts";
import type { Store } from "../../runtime/store.ts";

const INLINE = "strangers_inline";

export function inlineBytesToday(store: Store): number {
  const counted = store.read<{ day: number; bytes: number }>(INLINE);
  return counted && counted.day >= utcDay(store.now()) ? counted.bytes : 0;
}

export function countInlineBytes(store: Store, parts: Part[]): void {
  const bytes = inlineBytesIn(parts);
  if (bytes > 0) store.write(INLINE, { day: utcDay(store.now()), bytes: inlineBytesToday(store) + bytes });
}
