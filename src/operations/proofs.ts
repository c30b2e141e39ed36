import * as z from "zod";
import { merklePath, recordProof } from "../protocol/record-proof.ts";
import { declaredRestoration } from "../protocol/restoration.ts";
import { operation } from "./declare.ts";

export const SIZES_PER_REQUEST = 100;

export const proofOperations = {
  "audit.prove": operation({
    role: "agent",
    description: "Prove that one record is in the chain, and disclose no other.",
    input: z.strictObject({ seq: z.int().min(0) }),
    output: recordProof,
  }),
  "audit.consistency": operation({
    role: "anonymous",
    description: "Prove to the holder of one of this identity's receipts that its chain has only grown.",
    input: z.strictObject({
      receipt: z.string().max(32_768).describe("Any receipt that this identity signed"),
      sizes: z.array(z.int().min(1)).max(SIZES_PER_REQUEST).describe("The earlier sizes of the chain"),
      until: z.int().min(1).optional().describe("The size to prove them against; by default, the present"),
    }),
    output: z.object({
      keys: z.string(),
      checkpoint: z.string().describe("Of the chain as it is now"),
      proofs: z.array(merklePath.nullable()).describe("One for each size; null if the chain is shorter"),
      restores: z.array(declaredRestoration).max(1000).describe("Those that the owner has declared"),
    }),
  }),
};
