// Where a session stands, and the rules for what may follow.
import * as z from "zod";
import { randomSecret } from "../crypto.ts";
import { hexDigest } from "../key-history.ts";
import { Refusal } from "../refusal.ts";
import { isoTime } from "../time.ts";
import { resemblesAcceptance } from "./acceptance.ts";
import { type Actor, actor, type BuyerMove, type Move, parseInstant, sessionId } from "./formats.ts";

/** A registration only ever moves to the right. */
export const VENDOR_STATUSES = ["sandbox", "verified", "revoked"] as const;
export type VendorStatus = (typeof VENDOR_STATUSES)[number];

export const signOff = z.object({ offer: hexDigest, owner_key: z.string(), signature: z.string() });

/** It holds no words of either party. */
export const standing = z.object({
  id: sessionId,
  status: z.enum(["open", "closed"]),
  opened_at: z.string(),
  closed_at: z.string().nullable(),
  event_count: z.int(),
  chain_head: hexDigest,
  vendor_seq: z.int().describe("The seq of the vendor's latest event"),
  offer: z
    .object({ seq: z.int(), event_hash: hexDigest, actor, expires_at: z.string(), declined: z.boolean() })
    .optional()
    .describe("The latest offer or counter-offer, of either side"),
  acceptance: signOff.extend({ event_hash: hexDigest }).optional(),
});
export type Standing = z.infer<typeof standing>;

/** A handle names its identity, so the node keeps no directory of them. */
export const newHandle = (aid: string): string => `anp_org_${aid.slice("aid_".length)}_${randomSecret()}`;

export function aidOfHandle(handle: string): string | undefined {
  const digest = /^anp_org_([0-9a-f]{64})_[\w-]{43}$/.exec(handle)?.[1];
  return digest && `aid_${digest}`;
}

/** How a vendor appears among an identity's peers, in its inbox and its evidence. */
export const vendorPeer = (vendorId: string): string => `anp:${vendorId}`;

export const isVendorPeer = (peer: string): boolean => peer.startsWith("anp:");

const conflict = (message: string): Refusal => new Refusal("conflict", message);

export function checkMayFollow({ status, acceptance }: Standing, kind: Move["kind"]): void {
  if (status === "closed") throw conflict("The session is closed.");
  if (acceptance && kind !== "message" && kind !== "session_close") {
    throw conflict("An offer has been accepted; only messages and session_close may follow.");
  }
}

export function checkIsNoAcceptance({ id, offer }: Standing, { payload }: BuyerMove): void {
  if (!resemblesAcceptance(payload, offer?.event_hash)) return;
  throw new Refusal(
    "forbidden",
    `This reads as an acceptance, or names the offer's hash. Only the operator accepts, with: postern anp accept ${id}`,
  );
}

/** `answers` is the offer that the buyer had in view. */
export function checkBuyerMove(session: Standing, move: BuyerMove, answers: string | undefined): void {
  checkIsNoAcceptance(session, move);
  if (move.kind !== "counter_offer" && move.kind !== "decline") return;
  if (!session.offer) throw conflict("The vendor has made no offer yet.");
  if (answers && answers !== session.offer.event_hash) throw conflict("A newer offer has been made since.");
}

/** The offer that the operator could accept now. */
export function acceptableOffer(session: Standing, now: number): NonNullable<Standing["offer"]> {
  const { offer } = session;
  checkMayFollow(session, "offer");
  if (!offer) throw conflict("The vendor has made no offer yet.");
  if (offer.actor !== "vendor_agent") throw conflict("The latest offer is the buyer's own counter-offer.");
  if (offer.declined) throw conflict("The latest offer has been declined.");
  if (Date.parse(offer.expires_at) <= now) throw conflict(`The latest offer expired at ${offer.expires_at}.`);
  return offer;
}

/** What a move changes, besides the head. */
export function effectOf(
  { offer }: Standing,
  { kind, payload }: Move,
  { at, ...event }: { seq: number; event_hash: string; actor: Actor; at: string },
): Partial<Standing> {
  if (kind === "session_close") return { status: "closed", closed_at: at };
  if (kind === "decline") return { offer: offer && { ...offer, declined: true } };
  if (kind !== "offer" && kind !== "counter_offer") return {};
  const { seq, event_hash, actor } = event;
  return {
    offer: { seq, event_hash, actor, expires_at: isoTime(parseInstant(payload.expires_at)), declined: false },
  };
}
