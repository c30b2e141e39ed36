// An ANP signature names no session and no place, so only the vendor's own record shows a replay.
import type { SessionEvent } from "../../protocol/anp/formats.ts";

/** What the vendor has sent in one session: a line for each try, added before the try leaves. */
export interface SentEvents {
  add(line: string): void;
  all(): string[];
}

export const lineOf = ({ kind, payload_hash }: Pick<SessionEvent, "kind" | "payload_hash">): string =>
  `${kind} ${payload_hash}`;

const isSubmitted = ({ actor, kind }: SessionEvent): boolean =>
  actor === "vendor_agent" && kind !== "session_open";

/** A record in memory, which takes the log's word for what was sent before it began. */
export function sentSince(events: SessionEvent[]): SentEvents {
  const lines = events.filter(isSubmitted).map(lineOf);
  return { add: (line) => void lines.push(line), all: () => lines };
}

/** The first event in the vendor's name that the log holds more often than it was sent. */
export function firstReplay(events: SessionEvent[], sent: SentEvents): SessionEvent | undefined {
  const left = new Map<string, number>();
  for (const line of sent.all()) left.set(line, (left.get(line) ?? 0) + 1);
  return events.filter(isSubmitted).find((event) => {
    const count = left.get(lineOf(event)) ?? 0;
    left.set(lineOf(event), count - 1);
    return count === 0;
  });
}
