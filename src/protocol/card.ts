import * as z from "zod";
import { jsonObject } from "./a2a.ts";
import { ledgerId } from "./authorization.ts";
import { recode } from "./bytes.ts";
import { verifySignature } from "./crypto.ts";
import { canonicalJson, type JsonObject } from "./json.ts";
import { type KeyHistory, verifyKeyHistory } from "./key-history.ts";
import { notVerified } from "./refusal.ts";
import { validate } from "./validate.ts";
import { wallet } from "./wallet.ts";
import { X402_EXTENSIONS } from "./x402.ts";

/** Its parameters tie a card to an AID, and give each skill's price and input schema. */
export const IDENTITY_EXTENSION = "urn:postern:identity:1";

export const EXTENSIONS: readonly string[] = [IDENTITY_EXTENSION, ...X402_EXTENSIONS];

/** The skill that stands for free text. */
export const TEXT_SKILL = "text.reply";

/** The fields that the node reads from anyone's card; the rest is kept as it came. */
export const agentCard = z.looseObject({
  name: z.string(),
  description: z.string().default(""),
  supportedInterfaces: z
    .array(
      z.looseObject({ url: z.string(), protocolBinding: z.string(), protocolVersion: z.string().optional() }),
    )
    .optional(),
  capabilities: z
    .looseObject({
      extensions: z.array(z.looseObject({ uri: z.string(), params: jsonObject.optional() })).nullish(),
    })
    .optional(),
  skills: z
    .array(
      z.looseObject({
        id: z.string(),
        name: z.string().optional(),
        description: z.string().optional(),
        tags: z.array(z.string()).nullish(),
      }),
    )
    .default([]),
  signatures: z.array(z.looseObject({ protected: z.string(), signature: z.string() })).nullish(),
});
export type AgentCard = z.output<typeof agentCard>;

const identityParams = z.object({
  aid: z.string(),
  keys: z.string(),
  updated_at: z.int(),
  /** Unchecked: only the owner key vouches for it, and whoever seals to it checks that. */
  seal: z.unknown().optional(),
  tags: z.array(z.string()).default([]),
  skills: z
    .array(z.object({ id: z.string(), price: z.int().min(0), input_schema: z.string().optional() }))
    .default([]),
  wallet: z.object(wallet.shape).prefault({}),
});
export type CardIdentity = Omit<z.output<typeof identityParams>, "keys"> & { history: KeyHistory };

export const signedText = (header: string, card: JsonObject): string =>
  `${header}.${recode(canonicalJson(card), "utf8", "base64url")}`;

/** The identity that signed a card fetched as A2A 1.0, or undefined for a stock agent's, which claims none. */
export function verifyCard(card: AgentCard): CardIdentity | undefined {
  const claim = card.capabilities?.extensions?.find(({ uri }) => uri === IDENTITY_EXTENSION);
  if (!claim) return undefined;
  const { keys, ...params } = validate(identityParams, claim.params, "not_verified");
  const history = verifyKeyHistory(keys);
  const { signatures, ...signed } = card;
  const holds = signatures?.some((entry) =>
    verifySignature(history.current.signing_key, signedText(entry.protected, signed), entry.signature),
  );
  if (!holds || history.aid !== params.aid)
    throw notVerified("The card is not signed by the AID that it names.");
  return { ...params, history };
}

/** The ledger on which a card's prices are paid. */
export function ledgerOnCard(card: AgentCard): string | undefined {
  const x402 = card.capabilities?.extensions?.find(({ uri }) => uri === X402_EXTENSIONS[0]);
  return ledgerId.safeParse(x402?.params?.network).data;
}
