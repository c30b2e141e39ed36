import * as z from "zod";
import { account, amount, holdRequest, PAYMENT_ERRORS, terms } from "../protocol/authorization.ts";
import { nothing, operation, pageSize } from "./declare.ts";

export const ENTRY_KINDS = ["grant", "hold", "capture", "release"] as const;

export const standing = z.object({
  ledger: z.string(),
  account: z.string(),
  balance: z.int().describe("Credits that can be spent"),
  held: z.int().describe("Credits set aside for work that has not ended"),
});

export const statementPage = z.strictObject({
  after: z.int().min(0).default(0).describe("The `next` of the page before"),
  limit: pageSize(200, 1000),
});

export const statement = z.object({
  ledger: z.string(),
  entries: z.array(
    z.object({
      seq: z.int(),
      at: z.string(),
      kind: z.enum(ENTRY_KINDS),
      payer: z.string().nullable().describe("Null for a grant"),
      payee: z.string().nullable().describe("Null for a hold or a release"),
      amount: z.int(),
      ref: z.string().describe("The grant's reference, or the hold's id"),
      purpose: z.string().nullable(),
    }),
  ),
  next: z.int().optional(),
});

/** The purpose shows that the caller is the object that placed the hold. */
export const holdKey = z.strictObject({ id: z.string(), purpose: terms.shape.purpose });
export type HoldKey = z.infer<typeof holdKey>;

export const ledgerOperations = {
  "credits.grant": operation({
    role: "admin",
    description: "Give an account credits on this node, once for each ref.",
    input: z.strictObject({
      account: account.describe("Any AID, on this node or not; or AID/guest:NAME"),
      amount,
      ref: z.string().min(1).max(200).describe("An invoice number, say; repeating it grants nothing more"),
    }),
    output: standing.extend({ ref: z.string(), granted: z.boolean() }),
  }),
  "credits.balance": operation({
    role: "admin",
    description: "Show any account's credits.",
    input: z.strictObject({ account }),
    output: standing,
  }),
  "credits.statement": operation({
    role: "admin",
    description: "List the ledger's entries, or one account's, oldest first.",
    input: statementPage.extend({ account: account.optional() }),
    output: statement,
  }),
  "credits.audit": operation({
    role: "admin",
    description: "Recompute every balance from the entries, and check that no credit is missing.",
    input: nothing,
    output: z.object({
      ledger: z.string(),
      balanced: z.boolean(),
      granted: z.int(),
      available: z.int(),
      held: z.int(),
      accounts: z.int(),
      entries: z.int(),
      open_holds: z.int(),
      problems: z.array(z.string()),
    }),
  }),
  "ledger.account": operation({
    role: "peer",
    description: "Show the caller's credits on this node. The ledger pins the keys that it calls with.",
    input: nothing,
    output: standing,
  }),
  "ledger.statement": operation({
    role: "peer",
    description: "List the entries of the caller's account, oldest first.",
    input: statementPage,
    output: statement,
  }),
  "ledger.totals": operation({
    role: "peer",
    description: "Total the payments that the caller has taken and made on this node.",
    input: nothing,
    output: z.object({ received: z.int(), sent: z.int(), count: z.int() }),
  }),
  "ledger.hold": operation({
    role: "node",
    description: "Set an authorized amount aside. Repeating it changes nothing.",
    input: holdRequest,
    output: z.object({ error: z.enum(PAYMENT_ERRORS).optional() }),
  }),
  "ledger.capture": operation({
    role: "node",
    description: "Pay out a hold, or part of it, and release the rest. Repeating it changes nothing.",
    input: holdKey.extend({
      amount: amount.optional(),
      payee: account.optional().describe("For a hold whose authorization names none"),
    }),
    output: nothing,
  }),
  "ledger.release": operation({
    role: "node",
    description: "Return a hold to its payer. A hold that has yet to arrive is void.",
    input: holdKey,
    output: nothing,
  }),
};
