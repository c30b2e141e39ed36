// ANP/0.1 has no accept event, so an acceptance is a message of one fixed form.
import { type BuyerMove, message, type SessionEvent } from "./formats.ts";
import { leavesOf, squash } from "./text.ts";

const SUBJECT = "ANP acceptance";
const OPENING = "The buyer's operator accepts the offer with event_hash";

export const acceptanceOf = (offerHash: string): BuyerMove => ({
  kind: "message",
  payload: { subject: SUBJECT, body: `${OPENING} ${offerHash}` },
});

/** The hash of the offer that this event accepts, if it has the form. */
export function acceptedOffer({ kind, payload }: Pick<SessionEvent, "kind" | "payload">): string | undefined {
  const said = kind === "message" ? message.safeParse(payload).data : undefined;
  return said?.subject === SUBJECT && said.body.startsWith(`${OPENING} `)
    ? said.body.slice(OPENING.length + 1)
    : undefined;
}

/** Wider than the form, since a reader may take a near miss for the real thing. */
export function resemblesAcceptance(payload: unknown, offerHash: string | undefined): boolean {
  const text = squash(leavesOf(payload).join(" "));
  return [SUBJECT, OPENING, offerHash].some((mark) => mark && text.includes(squash(mark)));
}

/** What the owner key signs. The offer's hash covers its terms, its session and all that came before it. */
export const signOffText = (aid: string, sessionId: string, offerHash: string): string =>
  `postern-anp-acceptance\n${aid}\n${sessionId}\n${offerHash}`;
