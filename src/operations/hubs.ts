// The admin's side of the directory.
import * as z from "zod";
import { nothing, operation } from "./declare.ts";

const url = z.string().min(1).max(2048);

const followed = z.object({
  url: z.string(),
  kind: z.enum(["node", "agent"]),
  cards: z.int(),
  pulling: z.boolean().describe("A pull is due or under way"),
  pulled_at: z.string().optional(),
  error: z.string().optional().describe("Why the last pull failed"),
  skipped: z.int().describe("Cards left out since the feed was last read from its start"),
  skipped_because: z.string().optional().describe("The reason for the last of them"),
});

export const hubsOperations = {
  "hubs.add": operation({
    role: "admin",
    description: "Follow another node's directory, or one A2A agent's card. Adding it again reads it afresh.",
    input: z.strictObject({ url }),
    output: followed,
  }),
  "hubs.list": operation({
    role: "admin",
    description: "List what the directory follows, and the agents that are official.",
    input: nothing,
    output: z.object({ hubs: z.array(followed), official: z.array(z.string()), reindexing: z.boolean() }),
  }),
  "hubs.remove": operation({
    role: "admin",
    description: "Stop following a node or an agent, and drop its cards.",
    input: z.strictObject({ url }),
    output: z.object({ url: z.string(), removed: z.literal(true) }),
  }),
  "hubs.official": operation({
    role: "admin",
    description: "Mark an agent as official in this node's directory, or take the mark away.",
    input: z.strictObject({
      agent: url.describe("An AID or an agent's URL"),
      official: z.boolean().default(true),
    }),
    output: z.object({ agent: z.string(), official: z.boolean() }),
  }),
  "directory.reindex": operation({
    role: "admin",
    description: "Empty the directory and rebuild it from the node's identities and hubs, in the background.",
    input: nothing,
    output: nothing,
  }),
};
