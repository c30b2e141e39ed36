import * as z from "zod";
import { PEER_LISTS } from "../protocol/admission.ts";
import { MAX_CREDITS } from "../protocol/authorization.ts";
import { serviceToken } from "../protocol/config-rules.ts";
import { agentReference, name, nothing, operation } from "./declare.ts";

const peerId = agentReference.describe("An AID, an agent's URL, a peer's name, or guest:NAME");

const peerChange = z.object({ aid: z.string(), list: z.enum(PEER_LISTS).nullable(), changed: z.boolean() });

const issued = z.object({ name: z.string(), created_at: z.string() });
const shownOnce = z.string().describe("Shown only now: the node keeps a hash of it");

const cap = z.int().min(0).max(MAX_CREDITS).describe("The most that one call may take from its credits");

export const accessOperations = {
  "peers.set": operation({
    description: "Put a peer on the allow, trust or deny list. Denying cancels its open tasks.",
    input: z.strictObject({
      aid: peerId,
      list: z.enum(PEER_LISTS),
      name: name.optional().describe("Pins the peer's AID and address under this name"),
      token: serviceToken.optional().describe("The bearer token that a stock A2A server asks for"),
    }),
    output: peerChange,
  }),
  "peers.remove": operation({
    description: "Take a peer off its list, which makes it a stranger again.",
    input: z.strictObject({ aid: peerId }),
    output: peerChange,
  }),
  "peers.resolve": operation({
    role: "agent",
    description: "Say who an agent is and where, as far as this identity knows.",
    input: z.strictObject({ agent: peerId }),
    output: z.object({
      aid: z.string().describe("For a stock A2A server, its URL"),
      url: z.string().optional().describe("Absent for an identity on this node, and if it is not known"),
      keys: z.string().optional().describe("Its key history, if a rotation has been seen"),
    }),
  }),
  "peers.list": operation({
    role: "agent",
    description: "List the peers on the allow, trust and deny lists.",
    input: nothing,
    output: z.object({
      peers: z.array(
        z.object({
          aid: z.string(),
          list: z.enum(PEER_LISTS),
          since: z.string(),
          name: z.string().optional(),
          url: z.string().optional(),
        }),
      ),
    }),
  }),
  "token.new": operation({
    notInConsole: true,
    description: "Issue an agent token: it sends, reads and answers tasks, and cannot change policy.",
    input: z.strictObject({ name: name.optional() }),
    output: issued.extend({ token: shownOnce }),
  }),
  "token.list": operation({
    description: "List the agent tokens by name.",
    input: nothing,
    output: z.object({ tokens: z.array(issued) }),
  }),
  "token.revoke": operation({
    description: "Revoke an agent token at once.",
    input: z.strictObject({ name }),
    output: z.object({ name: z.string(), revoked: z.literal(true) }),
  }),
  "token.rotate": operation({
    notInConsole: true,
    role: "agent",
    description:
      "Replace an agent token; the old one stops working at once. An agent may replace only its own.",
    input: z.strictObject({ name: name.optional().describe("By default the caller's own, or the only one") }),
    output: issued.extend({ token: shownOnce }),
  }),
  "guests.add": operation({
    notInConsole: true,
    description: "Issue a token with which a stock A2A client calls as the listed peer guest:NAME.",
    input: z.strictObject({ name, list: z.enum(["allow", "trust"]).default("allow"), cap: cap.default(0) }),
    output: issued.extend({ peer: z.string(), url: z.string(), token: shownOnce }),
  }),
  "guests.cap": operation({
    description: "Change the most that one call may cost a guest.",
    input: z.strictObject({ name, cap }),
    output: z.object({ name: z.string(), cap: z.int() }),
  }),
  "guests.list": operation({
    description: "List the guests by name.",
    input: nothing,
    output: z.object({ guests: z.array(issued.extend({ cap: z.int() })) }),
  }),
  "guests.remove": operation({
    description: "Revoke a guest's token and take it off its list.",
    input: z.strictObject({ name }),
    output: z.object({ name: z.string(), revoked: z.literal(true) }),
  }),
};
