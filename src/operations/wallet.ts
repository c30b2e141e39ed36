// The identity's published prices, and its records of payments that were made elsewhere.
import * as z from "zod";
import { modelName, rail, rates, usage, wallet } from "../protocol/wallet.ts";
import { agentReference, instant, nothing, operation, pageSize } from "./declare.ts";

export const TRANSFER_STATUSES = ["created", "confirmed", "acknowledged", "rejected"] as const;
export type TransferStatus = (typeof TRANSFER_STATUSES)[number];

export const AMOUNT_DECIMALS = 18;

const transferId = z.string().regex(/^tr_[0-9a-f]{32}$/, "must be a transfer's id: tr_ and 32 hex digits");

const transferTerms = z.strictObject({
  amount: z
    .string()
    .regex(new RegExp(`^(?=.*[1-9])\\d{1,18}(\\.\\d{1,${AMOUNT_DECIMALS}})?$`), "must be like 0.50, above 0"),
  currency: z
    .string()
    .regex(/^[a-z][a-z0-9]{1,11}$/i, "must be a code such as USD")
    .toUpperCase(),
  method: rail,
  network: rail.optional(),
  description: z.string().max(500).optional(),
});
export type TransferTerms = z.output<typeof transferTerms>;

const reference = z
  .string()
  .trim()
  .regex(/^[\x20-\x7e]{1,200}$/, "must be 1 to 200 printable ASCII characters")
  .describe("What names the payment where it was made, such as a transaction hash");

const transfer = z.object({
  id: z.string(),
  buyer: z.string(),
  seller: z.string(),
  status: z.enum(TRANSFER_STATUSES),
  ...transferTerms.shape,
  pay_to: z.string().optional().describe("The seller's address on the network, from its signed card"),
  reference: z.string().optional(),
  created_at: instant,
});
export type Transfer = z.output<typeof transfer>;

const total = z.object({ count: z.int(), amounts: z.record(z.string(), z.string()).describe("By currency") });

const whose = agentReference.optional().describe("Another agent; by default, this identity");

export const walletOperations = {
  "wallet.info": operation({
    role: "agent",
    description: "Show the prices and payment methods on an agent's signed card.",
    input: z.strictObject({ agent: whose }),
    output: wallet.extend({ aid: z.string() }),
  }),
  "wallet.estimate": operation({
    role: "agent",
    description: "Work out what an agent would charge for metered work of this size.",
    input: usage.extend({ agent: whose }),
    output: z.object({ aid: z.string(), credits: z.int() }),
  }),
  "wallet.stats": operation({
    role: "agent",
    description: "Total the credits earned and spent on this node, and the acknowledged transfers.",
    input: nothing,
    output: z.object({
      credits: z.object({ received: z.int(), sent: z.int(), count: z.int() }),
      transfers: z.object({ received: total, sent: total, pending: z.int() }),
    }),
  }),
  "wallet.set": operation({
    description: "Change the wallet. What is left out stays as it is.",
    input: z.strictObject({
      pricing: rates.nullable().optional(),
      model: modelName.optional().describe("`pricing` is this model's; null takes it away"),
      floor: wallet.shape.floor.unwrap().optional(),
      methods: wallet.shape.methods.unwrap().optional(),
      networks: wallet.shape.networks.unwrap().optional(),
      addresses: wallet.shape.addresses.unwrap().optional(),
    }),
    output: wallet.extend({ aid: z.string() }),
  }),
  "transfer.create": operation({
    role: "agent",
    description: "As the buyer, note a payment that you will make elsewhere. Nothing is sent or paid.",
    input: transferTerms.extend({ to: agentReference }),
    output: transfer,
  }),
  "transfer.confirm": operation({
    role: "agent",
    description: "As the buyer, tell the seller that you have paid. A reference is used once.",
    input: z.strictObject({ id: transferId, reference }),
    output: transfer,
  }),
  "transfer.ack": operation({
    description:
      "As the seller, say that the money came, which makes the transfer count, or that it did not.",
    input: z.strictObject({ id: transferId, reject: z.boolean().default(false) }),
    output: transfer,
  }),
  "transfer.status": operation({
    role: "agent",
    description: "List transfers, newest first, after asking sellers about those that wait for them.",
    input: z.strictObject({
      id: transferId.optional(),
      status: z.enum(TRANSFER_STATUSES).optional(),
      before: z.int().optional().describe("The `next` of the page before"),
      limit: pageSize(50, 200),
    }),
    output: z.object({ transfers: z.array(transfer), next: z.int().optional() }),
  }),
  "transfer.notice": operation({
    role: "peer",
    description: "Hear from a buyer that it has paid. Repeating it tells how the transfer stands.",
    input: z.strictObject({ id: transferId, terms: transferTerms, reference }),
    output: z.object({ status: z.enum(TRANSFER_STATUSES).exclude(["created"]) }),
  }),
};
