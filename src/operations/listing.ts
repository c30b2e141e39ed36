// An identity's own side of the directory.
import * as z from "zod";
import { agentCard } from "../protocol/card.ts";
import { VISIBILITIES } from "../protocol/listing.ts";
import { agentReference, nothing, operation } from "./declare.ts";

export const listingOperations = {
  "identity.publish": operation({
    description:
      "Choose whether the identity is in the directory. By default it is while it has a public capability.",
    input: z.strictObject({ visibility: z.enum(VISIBILITIES).default("listed") }),
    output: z.object({ visibility: z.enum(VISIBILITIES), listed: z.boolean() }),
  }),
  "identity.heartbeat": operation({
    role: "agent",
    description: "Stay online in the directory for another hour. Any other call by the identity does so too.",
    input: nothing,
    output: z.object({ listed: z.boolean(), online_until: z.string().optional() }),
  }),
  "identity.relist": operation({
    role: "node",
    description: "Send the identity's card to the directory again.",
    input: nothing,
    output: nothing,
  }),
  "peers.card": operation({
    role: "agent",
    description: "Fetch an agent's card from its own address, and check its signature.",
    input: z.strictObject({ agent: agentReference }),
    output: z.object({ card: agentCard, url: z.string() }),
  }),
};
