import { A2A_VERSIONS } from "./a2a.ts";
import { recode } from "./bytes.ts";
import { type AgentCard, agentCard, IDENTITY_EXTENSION, signedText, TEXT_SKILL } from "./card.ts";
import type { Capability, Profile } from "./config.ts";
import type { Signer } from "./crypto.ts";
import { agentUrl } from "./ids.ts";
import { isObject, type JsonObject } from "./json.ts";
import type { KeyHistory } from "./key-history.ts";
import type { SealKey } from "./seal-key.ts";
import { validate } from "./validate.ts";
import { tariffOf, type Wallet } from "./wallet.ts";
import { X402_EXTENSIONS } from "./x402.ts";

const GUEST_SCHEME = "guest";
const GUEST_ROLES = ["listed"];
const GUEST_DESCRIPTION = "A token from this agent's operator. Public skills need none.";

export interface CardFacts {
  origin: string;
  history: KeyHistory;
  profile: Profile;
  capabilities: Capability[];
  wallet?: Wallet;
  /** The ledger on which priced skills are paid. */
  ledger: string;
  takesText: boolean;
  /** Nothing on the card is for an anonymous caller, or the card is a listed caller's. */
  needsToken: boolean;
  updatedAt: number;
  seal?: SealKey;
}

/** A2A signs a card without its default values, so an empty one is never written. */
function withoutEmpty(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value === "" || value === null ? undefined : value;
  const kept = Object.entries(value)
    .map(([key, field]) => [key, withoutEmpty(field)])
    .filter(([, field]) => field !== undefined);
  if (kept.length === 0) return undefined;
  return Array.isArray(value) ? kept.map(([, field]) => field) : Object.fromEntries(kept);
}

function skillsOf({ capabilities, profile, takesText }: CardFacts): JsonObject[] {
  const skills = capabilities.map(({ id, name, description, tags, examples, accepts_files }) => ({
    id,
    name: name ?? id,
    description: description ?? name ?? id,
    tags: tags.length > 0 ? tags : [id],
    examples,
    inputModes: accepts_files ? ["application/json", "*/*"] : ["application/json"],
    outputModes: ["application/json"],
  }));
  if (!takesText && skills.length > 0) return skills;
  const audience = takesText ? "Takes tasks in free text." : "Takes tasks in free text from listed peers.";
  return [
    ...skills,
    { id: TEXT_SKILL, name: "Text tasks", description: audience, tags: ["text", ...profile.tags] },
  ];
}

/** Never required: free skills need no payment, and a guest's is taken without a quote. */
const paymentExtensions = ({ capabilities, wallet, ledger }: CardFacts): JsonObject[] =>
  (capabilities.some(({ price }) => price > 0) || (wallet && tariffOf(wallet)) ? X402_EXTENSIONS : []).map(
    (uri) => ({
      uri,
      description: "Priced skills answer with a quote, payable in this node's credits.",
      params: { network: ledger },
    }),
  );

function unsignedCard(facts: CardFacts): JsonObject {
  const { origin, history, profile, capabilities, updatedAt } = facts;
  const url = agentUrl(origin, history.aid);
  const params = {
    aid: history.aid,
    keys: history.encoded,
    updated_at: updatedAt,
    seal: facts.seal,
    tags: profile.tags,
    wallet: facts.wallet && { ...facts.wallet, floor: facts.wallet.floor || undefined },
    // A schema goes as text, because dropping its empty values would change its meaning.
    skills: capabilities.map(({ id, price, input_schema }) => ({
      id,
      price,
      input_schema: input_schema && JSON.stringify(input_schema),
    })),
  };
  return withoutEmpty({
    name: profile.name,
    description: profile.description || `${profile.name}, an agent on a Postern node.`,
    version: "1.0.0",
    supportedInterfaces: [
      { url, protocolBinding: "JSONRPC", protocolVersion: A2A_VERSIONS[0] },
      { url: `${url}rest`, protocolBinding: "HTTP+JSON", protocolVersion: A2A_VERSIONS[0] },
      { url, protocolBinding: "JSONRPC", protocolVersion: A2A_VERSIONS[1] },
    ],
    capabilities: {
      streaming: true,
      pushNotifications: true,
      extendedAgentCard: true,
      extensions: [
        { uri: IDENTITY_EXTENSION, description: "Key history, prices and signed receipts.", params },
        ...paymentExtensions(facts),
      ],
    },
    securitySchemes: {
      [GUEST_SCHEME]: { httpAuthSecurityScheme: { scheme: "Bearer", description: GUEST_DESCRIPTION } },
    },
    // Stock clients send a token only to a card that requires one. An empty role list would not be signed.
    securityRequirements: facts.needsToken ? [{ schemes: { [GUEST_SCHEME]: { list: GUEST_ROLES } } }] : [],
    defaultInputModes: ["text/plain", "application/json"],
    defaultOutputModes: ["text/plain", "application/json"],
    skills: skillsOf(facts),
  }) as JsonObject;
}

export function signCard(facts: CardFacts, signer: Signer): AgentCard {
  const { origin, history } = facts;
  const card = validate(agentCard, unsignedCard(facts), "internal");
  const header = {
    alg: "EdDSA",
    typ: "JOSE",
    kid: keyIdOf(history),
    jku: `${agentUrl(origin, history.aid)}keys`,
  };
  const encoded = recode(JSON.stringify(header), "utf8", "base64url");
  // The official JavaScript client drops `securitySchemes` from a card that it has parsed, so a second
  // signature covers that form. It lets the schemes be removed, but not changed.
  const { securitySchemes: _, ...asParsed } = card;
  // A third covers the card as it is served to a client that names no version.
  const signatures = [card, asParsed, withLegacyFields(card)].map((form) => ({
    protected: encoded,
    signature: signer.sign(signedText(encoded, form)),
  }));
  return { ...card, signatures };
}

export const keyIdOf = ({ aid, current }: KeyHistory): string => `${aid}#${current.seq}`;

/** Adds the fields that a 0.3 client reads. They are no part of A2A 1.0. */
export const withLegacyFields = (card: AgentCard): AgentCard => ({
  ...card,
  protocolVersion: "0.3.0",
  url: card.supportedInterfaces?.[0]?.url,
  preferredTransport: "JSONRPC",
  supportsAuthenticatedExtendedCard: true,
  security: card.securityRequirements ? [{ [GUEST_SCHEME]: GUEST_ROLES }] : undefined,
  securitySchemes: {
    [GUEST_SCHEME]: {
      ...(isObject(card.securitySchemes) ? (card.securitySchemes[GUEST_SCHEME] as JsonObject) : {}),
      type: "http",
      scheme: "bearer",
    },
  },
});
