// A payer's signed permission for one hold on one ledger, whatever it pays for.
import * as z from "zod";
import { randomId, type Signer, sha256, verifySignature } from "./crypto.ts";
import { canonicalJson } from "./json.ts";
import { extendsHistory, type KeyHistory, verifyKeyHistory } from "./key-history.ts";
import { Refusal } from "./refusal.ts";
import { MINUTE_MS } from "./time.ts";
import { counted } from "./wording.ts";

export const MAX_CREDITS = 1e12;

/** How far the payer's clock may be behind the ledger's. */
export const PAYMENT_SKEW_MS = 2 * MINUTE_MS;

export const PAYMENT_ERRORS = [
  "INSUFFICIENT_FUNDS",
  "INVALID_SIGNATURE",
  "EXPIRED_PAYMENT",
  "DUPLICATE_NONCE",
  "NETWORK_MISMATCH",
  "INVALID_AMOUNT",
  "SETTLEMENT_FAILED",
] as const;
export type PaymentError = (typeof PAYMENT_ERRORS)[number];

export const amount = z.int().min(1).max(MAX_CREDITS);

export const ledgerId = z.string().regex(/^postern:[0-9a-f]{32}$/, "must be a ledger's id");

export const account = z
  .string()
  .regex(/^aid_[0-9a-f]{64}(\/guest:[a-zA-Z0-9][\w.-]{0,62})?$/, "must be an AID, or AID/guest:NAME");

/** A guest's name means something only to the identity that issued its token. */
export const guestAccount = (aid: string, guest: string): string => `${aid}/${guest}`;

export const isGuestAccount = (id: string): boolean => id.includes("/guest:");

export const terms = z.strictObject({
  payee: account.nullable().describe("Null if whoever places the hold names the payee at capture"),
  amount: amount.describe("The most that may be captured"),
  ledger: z.string().max(64),
  purpose: z.string().min(1).max(256).describe("The one thing that it pays for, such as task:ix_…"),
  expires_at: z.int().min(0).describe("Until when the hold may be placed, in milliseconds since 1970"),
});
export type Terms = z.infer<typeof terms>;

const authorization = terms.extend({ payer: account, nonce: z.string().regex(/^[\w-]{16,64}$/) });
export type Authorization = z.infer<typeof authorization>;

export const signedAuthorization = z.object({
  authorization,
  keys: z.string().max(16_384).describe("The payer's key history"),
  signature: z.string().max(128),
});
export type SignedAuthorization = z.infer<typeof signedAuthorization>;

/** A guest has no key, so the identity that hosts it vouches for its debit. */
export const holdRequest = signedAuthorization.partial({ keys: true, signature: true });
export type HoldRequest = z.infer<typeof holdRequest>;

/** A payer's nonce names one hold for ever, which is what stops a replay. */
export const holdIdOf = ({ payer, nonce }: Authorization): string =>
  `pay_${sha256(`postern-hold\n${payer}\n${nonce}`).slice(0, 32)}`;

const signedText = (signed: Authorization): string => `postern-payment\n${canonicalJson(signed)}`;

export interface Payer {
  history: KeyHistory;
  signer: Signer;
}

export function signAuthorization(
  { history, signer }: Payer,
  agreed: Terms,
  nonce = randomId(),
): SignedAuthorization {
  const signed = { ...agreed, payer: history.aid, nonce };
  return { authorization: signed, keys: history.encoded, signature: signer.sign(signedText(signed)) };
}

/** The payer's keys, if their current one signed and they are no older than the `pinned` ones. */
export function signerOf(
  { authorization: signed, keys = "", signature = "" }: HoldRequest,
  pinned: KeyHistory | undefined,
): KeyHistory | undefined {
  try {
    const history = verifyKeyHistory(keys);
    const isPayer = history.aid === signed.payer && (!pinned || extendsHistory(history, pinned));
    return isPayer && verifySignature(history.current.signing_key, signedText(signed), signature)
      ? history
      : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

export const hasExpired = ({ expires_at }: Terms, now: number): boolean => now > expires_at + PAYMENT_SKEW_MS;

/** Why an authorization is not one for these terms. Its signature is the ledger's to check. */
export function mismatchOf(given: Authorization, asked: Terms, now: number): PaymentError | undefined {
  if (given.ledger !== asked.ledger) return "NETWORK_MISMATCH";
  if (given.payee !== asked.payee || given.purpose !== asked.purpose) return "INVALID_SIGNATURE";
  if (given.amount !== asked.amount) return "INVALID_AMOUNT";
  return hasExpired(given, now) || hasExpired(asked, now) ? "EXPIRED_PAYMENT" : undefined;
}

export const credits = (count: number): string => counted(count, "credit");
