// Sealed content on the wire: a text part that says so, with the envelope in its metadata. Whatever
// cannot open it, such as the console or a stock client, then still shows something true.
import type { Message, Part } from "./a2a.ts";
import { Refusal } from "./refusal.ts";

export const ENVELOPE = "anet.sealed";

/** In the metadata of an invitation to a session: its sender's sealing key. */
export const INVITERS_KEY = "anet.seal_key";

/** In the metadata of what a client has opened: its verdict, and what it found wrong. */
export const SEAL = "anet.seal";
export const SEAL_PROBLEMS = "anet.seal_problems";

export const SEALED_TEXT = "[sealed: it can be read only where one of its two agents keeps its sealing key]";

export const onlyTheCardTells = (aid: string, { message }: Refusal): Refusal =>
  new Refusal("unavailable", `Only its card tells whether ${aid} takes sealed text. ${message}`);

export const isSealedPart = ({ metadata }: Part): boolean => metadata?.[ENVELOPE] !== undefined;

export const isSealed = ({ parts }: Pick<Message, "parts">): boolean => parts.some(isSealedPart);
