import { type Message, textOf } from "./a2a.ts";
import { KIB } from "./bytes.ts";
import type { Audience } from "./config.ts";
import type { Trust } from "./task-state.ts";

/** A message as chat models take it. */
export interface Turn {
  role: "user" | "assistant";
  content: string;
}

const MAX_CONVERSATION_LENGTH = 256 * KIB;

/** Data parts are shown as JSON. Files are left out. */
const turnOf = ({ role, parts }: Message): Turn => ({
  role: role === "ROLE_USER" ? "user" : "assistant",
  content: textOf(
    parts.map((part) => (part.data === undefined ? part : { text: JSON.stringify(part.data) })),
  ),
});

/** The latest turns that fit, oldest first, and always the last. */
export function conversationOf(history: readonly Message[]): Turn[] {
  const turns: Turn[] = [];
  let length = 0;
  for (const message of history.toReversed()) {
    const turn = turnOf(message);
    length += turn.content.length;
    if (turns.length > 0 && length > MAX_CONVERSATION_LENGTH) break;
    turns.push(turn);
  }
  return turns.reverse();
}

export function isInAudience(audience: Audience, trust: Trust): boolean {
  const trusted = trust === "trusted" || trust === "local";
  return { trusted, listed: trusted || trust === "peer", everyone: true }[audience];
}
