// The a2a-x402 extension: how terms, authorizations and settlements travel in a task's metadata.
import * as z from "zod";
import type { Message, Task } from "./a2a.ts";
import {
  amount,
  ledgerId,
  PAYMENT_ERRORS,
  type PaymentError,
  type SignedAuthorization,
  signedAuthorization,
  type Terms,
  terms,
} from "./authorization.ts";
import { randomId } from "./crypto.ts";
import { isObject, type JsonObject } from "./json.ts";
import { DAY_MS, SECOND_MS } from "./time.ts";

export const X402_EXTENSIONS = [
  "https://github.com/google-a2a/a2a-x402/v0.1",
  "https://github.com/google-agentic-commerce/a2a-x402/blob/main/spec/v0.2",
] as const;

export const QUOTE_LIFETIME_MS = DAY_MS;

/** A quote takes this many payments that fail, and then its task ends. */
export const MAX_FAILED_PAYMENTS = 5;

export const X402 = {
  status: "x402.payment.status",
  required: "x402.payment.required",
  payload: "x402.payment.payload",
  receipts: "x402.payment.receipts",
  error: "x402.payment.error",
} as const;

const PAYMENT_STATUSES = [
  "payment-required",
  "payment-rejected",
  "payment-submitted",
  "payment-verified",
  "payment-completed",
  "payment-failed",
] as const;

const SCHEME = "exact";

const settlement = z.object({
  success: z.boolean(),
  network: z.string().max(64),
  transaction: z.string().max(64).optional(),
  payer: z.string().max(160).optional(),
  errorReason: z.string().max(64).optional(),
});
export type Settlement = z.infer<typeof settlement>;

/** Where a payment stands, as its provider shows it. */
const progress = z.object({
  [X402.status]: z.enum(PAYMENT_STATUSES),
  [X402.error]: z.enum(PAYMENT_ERRORS).optional(),
  [X402.receipts]: z
    // Counted first, or each item of a huge list would get an issue of its own.
    .array(z.unknown())
    .max(MAX_FAILED_PAYMENTS + 1)
    .pipe(z.array(settlement))
    .optional(),
});
type PaymentProgress = z.infer<typeof progress>;

export const progressIn = (metadata: JsonObject | undefined): PaymentProgress | undefined =>
  metadata?.[X402.status] === undefined ? undefined : progress.safeParse(metadata).data;

export const settlementsIn = (metadata: JsonObject | undefined): Settlement[] =>
  progressIn(metadata)?.[X402.receipts] ?? [];

/** `reference` is how evidence names the task. */
export const purposeOfTask = (reference: string): string => `task:${reference}`;

export const paymentRequired = (quote: Terms) => ({
  x402Version: 1,
  accepts: [
    {
      scheme: SCHEME,
      network: quote.ledger,
      asset: "credit",
      payTo: quote.payee,
      maxAmountRequired: String(quote.amount),
      resource: quote.purpose,
      maxTimeoutSeconds: QUOTE_LIFETIME_MS / SECOND_MS,
      extra: { expires_at: quote.expires_at },
    },
  ],
});

const requirement = z.object({
  scheme: z.literal(SCHEME),
  network: ledgerId,
  payTo: terms.shape.payee,
  maxAmountRequired: z
    .string()
    .regex(/^[1-9]\d*$/)
    .transform(Number)
    .pipe(amount),
  resource: terms.shape.purpose,
  extra: terms.pick({ expires_at: true }).loose(),
});

/** The terms on which a task asks to be paid in credits, if it does. */
export function quoteOf({ metadata }: Pick<Task, "metadata">): Terms | undefined {
  const required = metadata?.[X402.required];
  const offer = isObject(required) && Array.isArray(required.accepts) ? required.accepts[0] : undefined;
  const asked = offer && requirement.safeParse(offer).data;
  if (!asked) return undefined;
  const { payTo: payee, maxAmountRequired, network: ledger, resource: purpose, extra } = asked;
  return { payee, amount: maxAmountRequired, ledger, purpose, expires_at: extra.expires_at };
}

/** The requester's answer to a quote: an authorization, or none to decline it. */
export const answerToQuote = (taskId: string, signed?: SignedAuthorization): Message => ({
  messageId: randomId(),
  taskId,
  role: "ROLE_USER",
  parts: [{ text: signed ? "The payment is authorized." : "The quote is declined." }],
  metadata: signed
    ? {
        [X402.status]: "payment-submitted",
        [X402.payload]: {
          x402Version: 1,
          scheme: SCHEME,
          network: signed.authorization.ledger,
          payload: signed,
        },
      }
    : { [X402.status]: "payment-rejected" },
});

const paymentPayload = z.object({
  scheme: z.literal(SCHEME),
  network: z.string(),
  payload: signedAuthorization,
});

/** The authorization in a `payment-submitted` message, or why there is none for this ledger. */
export function authorizationIn({ metadata }: Message, ledger: string): SignedAuthorization | PaymentError {
  const given = metadata?.[X402.payload];
  if (isObject(given) && given.network !== ledger) return "NETWORK_MISMATCH";
  const { data, error } = paymentPayload.safeParse(given);
  if (data) return data.payload;
  return error.issues.every(({ path }) => path.at(-1) === "amount") ? "INVALID_AMOUNT" : "INVALID_SIGNATURE";
}

const EXPLANATIONS: Record<PaymentError, string> = {
  INSUFFICIENT_FUNDS: "The payer has too few credits on the provider's node.",
  INVALID_SIGNATURE: "The payer's current key has not signed an authorization for this task and payee.",
  EXPIRED_PAYMENT: "The authorization or its quote has expired.",
  DUPLICATE_NONCE: "The authorization has been used before.",
  NETWORK_MISMATCH: "The authorization is for another ledger.",
  INVALID_AMOUNT: "The amount is not the whole number that was quoted.",
  SETTLEMENT_FAILED: "The ledger did not take the payment.",
};

export function explainPaymentError(error: PaymentError, payer: string, price: number): string {
  const remedy = ` Its admin adds some with: postern credits grant ${payer} ${price}`;
  return `Nothing was charged (${error}). ${EXPLANATIONS[error]}${error === "INSUFFICIENT_FUNDS" ? remedy : ""}`;
}
