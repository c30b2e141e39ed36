import * as z from "zod";
import { agentCard } from "../protocol/card.ts";
import { treeHead } from "../protocol/key-history.ts";
import { sealKey } from "../protocol/seal-key.ts";
import { aid, nothing, operation } from "./declare.ts";
import { founding } from "./hub.ts";

export const rotationOperations = {
  "keys.prepare": operation({
    notInConsole: true,
    description:
      "Get the chain's head for a rotation to name. The identity pauses for it, 5 seconds at most.",
    input: nothing,
    output: z.object({ keys: z.string(), chain: treeHead }),
  }),
  "keys.rotate": operation({
    notInConsole: true,
    description: "Replace the signing key, and the owner key if the new key event does.",
    input: z.strictObject({
      keys: z.string().describe("The key history with one more event, which names the chain's present head"),
      signing_key: founding.shape.signing_key,
      seal: sealKey.optional().describe("A new owner key withdraws the sealing key, unless it signs it here"),
    }),
    output: z.object({
      aid,
      key_events: z.int(),
      signing_key: z.string(),
      owner_key: z.string(),
      peers: z.int().describe("How many known peers are being told"),
    }),
  }),
  "peers.moved": operation({
    role: "peer",
    description: "Hear of a known peer's new address. Its card is followed if it is later than the last one.",
    input: z.strictObject({ card: agentCard }),
    output: nothing,
  }),
  "keys.announce": operation({
    role: "peer",
    description: "Hear of a known peer's rotation: the key history that signs this request is pinned.",
    input: nothing,
    output: nothing,
  }),
};
