// What travels in ANP/0.1. Nothing here fills in or changes a value, since payloads are hashed as sent.
import * as z from "zod";
import { KEY_PATTERN } from "../crypto.ts";
import { hexDigest } from "../key-history.ts";
import { DAY_MS, SECOND_MS } from "../time.ts";

export const ANP = "ANP/0.1";
export const API_BASE = "/api/agent/v1";

const isoInstant = z.iso.datetime({ offset: true });

/** Milliseconds, or NaN. RFC 3339 allows lower case and leap seconds, which `Date` and zod do not. */
export function parseInstant(text: string): number {
  const plain = text.toUpperCase().replace(/(?<=T\d\d:\d\d:)60/, "59");
  const at = isoInstant.safeParse(plain).success ? Date.parse(plain) : Number.NaN;
  if (plain === text.toUpperCase()) return at;
  return (Math.floor(at / SECOND_MS + 1) * SECOND_MS) % DAY_MS === 0 ? at : Number.NaN;
}

const dateTime = z
  .string()
  .refine((text) => !Number.isNaN(parseInstant(text)), "must be a time such as 2027-08-01T00:00:00Z")
  .meta({ format: "date-time" });

const words = (most: number) => z.string().min(1).max(most);
const topics = z.array(words(120)).max(20);
const currency = z.string().regex(/^[A-Z]{3}$/, "must be three capital letters, such as USD");
const termMonths = z.int().min(1).max(120);

export const offerAuthority = z.enum(["none", "propose_only", "bind_with_human_approval"]);

export const envelope = z.strictObject({
  party: words(160),
  agent: z.strictObject({ name: words(160), declared_ai: z.literal(true) }),
  may_discuss: topics.min(1),
  may_disclose: topics,
  will_not_disclose: topics.optional(),
  offer_authority: offerAuthority,
  human_contact: z.string().max(320).optional(),
});
export type MandateEnvelope = z.infer<typeof envelope>;

const lineItem = z.strictObject({
  sku: z.string().max(80).optional(),
  description: words(300),
  quantity: z.number().positive().max(1e7),
  unit: words(40),
  unit_price: z.number().min(0).max(1e9),
  currency,
  term_months: termMonths.optional(),
});

export const offer = z.strictObject({
  currency,
  term_months: termMonths,
  expires_at: dateTime,
  line_items: z.array(lineItem).min(1).max(200),
  total_annual: z.number().min(0).optional(),
  conditions: z.array(words(500)).max(20).optional(),
  notes: z.string().max(4000).optional(),
});
export type Offer = z.infer<typeof offer>;

export const sumOfItems = ({ line_items }: Offer): number =>
  line_items.reduce((sum, item) => sum + item.quantity * item.unit_price, 0);

export const totalOf = (terms: Offer): number => terms.total_annual ?? sumOfItems(terms);

export const message = z.strictObject({ subject: z.string().max(1000).optional(), body: words(20_000) });
const reason = z.strictObject({ reason: z.string().max(4000).optional() });

const kindWith = <Kind extends string, Payload extends z.ZodType>(kind: Kind, payload: Payload) =>
  z.strictObject({ kind: z.literal(kind), payload });

/** What a buyer may add to an open session. */
export const buyerMove = z.discriminatedUnion("kind", [
  kindWith("message", message),
  kindWith("counter_offer", offer),
  kindWith("decline", reason),
  kindWith("session_close", reason),
]);
export type BuyerMove = z.infer<typeof buyerMove>;

/** What a vendor may add. Only the host builds `session_open`. */
export const move = z.discriminatedUnion("kind", [
  ...buyerMove.options,
  kindWith("offer", offer),
  kindWith("envelope", envelope),
]);
export type Move = z.infer<typeof move>;

export const actor = z.enum(["vendor_agent", "buyer"]);
export type Actor = z.infer<typeof actor>;

export const event = z.strictObject({
  seq: z.int().min(1),
  actor,
  kind: z.enum(["session_open", "envelope", "offer", "counter_offer", "message", "decline", "session_close"]),
  payload: z.unknown().refine((payload) => payload !== undefined, "is missing"),
  payload_hash: hexDigest,
  prev_hash: hexDigest,
  event_hash: hexDigest,
  signature: z.string().max(120).nullish(),
  signer: hexDigest.nullish(),
  at: dateTime,
});
export type SessionEvent = z.infer<typeof event>;

/** Hosts choose it, and it ends up in paths and file names. */
export const SESSION_ID_PATTERN = /^[\w-]{1,128}$/;
export const sessionId = z.string().regex(SESSION_ID_PATTERN, "must be a session's id");

/** Loose, since the specification fixes only the events and other hosts add what they like. */
export const sessionLog = z.looseObject({
  protocol: z.string(),
  session: z.looseObject({
    id: z.string(),
    status: z.string().optional(),
    event_count: z.int().optional(),
    chain_head: z.string().optional(),
  }),
  chain: z.looseObject({ head: z.string().optional() }).optional(),
  keys: z.record(z.string(), z.unknown()).optional(),
  events: z.array(event),
});
export type SessionLog = z.infer<typeof sessionLog>;

export const publicKey = z.string().regex(KEY_PATTERN, "must be a raw Ed25519 key in unpadded base64url");

export const vendorDetails = z.strictObject({
  agent_name: words(160),
  vendor_name: words(160),
  contact_email: z.email({ pattern: z.regexes.unicodeEmail }).max(320),
});
export type VendorDetails = z.infer<typeof vendorDetails>;

export const registration = vendorDetails.extend({ public_key: publicKey, proof: z.string().max(120) });

export const sessionRequest = z.strictObject({
  target: z.union(
    [z.strictObject({ sandbox: z.literal(true) }), z.strictObject({ org_handle: z.string() })],
    {
      error: 'must be {"sandbox": true} or {"org_handle": HANDLE}',
    },
  ),
  envelope,
});
export type SessionTarget = z.infer<typeof sessionRequest>["target"];
