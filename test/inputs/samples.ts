// One good document of each format, all by one identity. Its keys are fixed, so that a seed repeats.
import { envelopePart, keysFrom, seal } from "../../src/client/seal/envelope.ts";
import type { Message } from "../../src/protocol/a2a.ts";
import { author, EMPTY_CHAIN, nextEvent } from "../../src/protocol/anp/chain.ts";
import { ANP, type SessionEvent } from "../../src/protocol/anp/formats.ts";
import { signAuthorization } from "../../src/protocol/authorization.ts";
import { callPart, resultArtifact } from "../../src/protocol/capability-call.ts";
import { signCheckpoint } from "../../src/protocol/checkpoint.ts";
import { config as configFormat } from "../../src/protocol/config.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { EXPORT_FORMAT, FIRST_PREV, recordLine } from "../../src/protocol/evidence.ts";
import { agentUrl } from "../../src/protocol/ids.ts";
import { incept, rotate } from "../../src/protocol/key-history.ts";
import { leafHash, nodeHash } from "../../src/protocol/merkle.ts";
import { signCard } from "../../src/protocol/own-card.ts";
import { receiptSigner, requestCommitment, resultCommitments } from "../../src/protocol/receipt.ts";
import { PROOF_FORMAT } from "../../src/protocol/record-proof.ts";
import { reviewStatements } from "../../src/protocol/review.ts";
import { signSealKey } from "../../src/protocol/seal-key.ts";
import { answerToQuote, paymentRequired, X402 } from "../../src/protocol/x402.ts";
import { ENVELOPE, offerAt } from "../anp/support.ts";

const signerOf = (letter: string) => createSigner(letter.repeat(43));
const [owner, requester] = [signerOf("A"), signerOf("B")];
export const signer = signerOf("C");

const first = recordLine(0, FIRST_PREV, "anet.test", 0, { n: 1 });
const second = recordLine(1, leafHash(first), "anet.test", 0, { n: 2 });
export const lines = [first, second];
const head = { size: 2, root: nodeHash(leafHash(first), leafHash(second)) };

const chain = { size: 1, root: leafHash(first) };
export const history = rotate(incept(owner, owner), { owner, chain, newSigning: signer });
const { aid } = history;
const origin = "https://node.example";
export const url = agentUrl(origin, aid);

const checkpoint = signCheckpoint(aid, signer, head);
export const manifest = { format: EXPORT_FORMAT, aid, length: 2, head_id: leafHash(second), checkpoint };
export const proof = {
  format: PROOF_FORMAT,
  record: first,
  path: [leafHash(second)],
  checkpoint,
  keys: history.encoded,
};

const requesterKeys = incept(requester, requester);
const request: Message = { messageId: "1", role: "ROLE_USER", parts: [callPart({ skill: "a", args: {} })] };
const artifacts = [resultArtifact("{}")];
export const receipt = receiptSigner(
  history,
  signer,
)({
  iss: aid,
  sub: requesterKeys.aid,
  iat: 0,
  task: "ix_1",
  state: "completed",
  request: requestCommitment("1", request),
  ...resultCommitments("2", artifacts, [request]),
  chain: head,
  record: leafHash(second),
});
export const task = {
  id: "ix_1",
  status: { state: "TASK_STATE_COMPLETED" },
  history: [request],
  artifacts,
  metadata: { "anet.receipt": receipt, "anet.salts": { request: "1", result: "2" } },
};

export const reviewOf = (claims: unknown) =>
  reviewStatements.signer(requesterKeys, requester)(claims as never);
export const review = reviewOf({ iss: requesterKeys.aid, iat: 0, rating: 5, text: "Good", receipt });

export const LEDGER = `postern:${"0".repeat(32)}`;
const terms = { payee: aid, amount: 3, ledger: LEDGER, purpose: "task:ix_1", expires_at: 1 };
export const quote = {
  [X402.status]: "payment-required",
  [X402.required]: paymentRequired(terms),
  [X402.receipts]: [{ success: false, network: LEDGER }],
};
export const payment = answerToQuote("ix_1", signAuthorization({ history, signer }, terms));

export const inputSchema = {
  type: "object",
  required: ["text"],
  properties: {
    text: { type: "string", pattern: "^a", format: "email", maxLength: 9 },
    list: { type: "array", items: { $ref: "#/$defs/item" }, uniqueItems: true },
  },
  additionalProperties: false,
  dependentRequired: { list: ["text"] },
  $defs: { item: { anyOf: [{ enum: [1, "a"] }, { multipleOf: 2 }, { const: {} }] } },
};
export const ARGUMENTS = [
  { text: "a@b.c", list: [1, 4, {}, {}] },
  { text: "a@b.c", list: [[], null] },
  { text: 1 },
  { b: 1 },
];

export const config = {
  inbound: { policy: "open", public_capabilities: [{ id: "a" }], subnets: [{ id: "a", at: origin }] },
  modules: { service: { capabilities: [{ id: "a", url, price: 3, metered: true, input_schema: {} }] } },
  auto_reply: { url, model: "m", parameters: { max_tokens: 5 } },
  wallet: { floor: 1, models: [{ id: "m", input: 1, output: 2 }] },
};

const { modules, wallet } = configFormat.parse(config);
export const card = signCard(
  {
    origin,
    history,
    profile: { name: "Sample", description: "", tags: ["a"] },
    capabilities: modules.service.capabilities,
    wallet,
    ledger: LEDGER,
    takesText: true,
    needsToken: false,
    updatedAt: 0,
  },
  signer,
);

const opening = author(signer, { kind: "session_open", payload: ENVELOPE });
const opened = nextEvent({ ...EMPTY_CHAIN, id: "s" }, "vendor_agent", opening, 0);
const offered = author(signer, { kind: "offer", payload: offerAt(100) });
const events: SessionEvent[] = [
  opened,
  nextEvent({ id: "s", event_count: 1, chain_head: opened.event_hash }, "vendor_agent", offered, 0),
];
export const log = {
  protocol: ANP,
  session: { id: "s", event_count: 2, chain_head: events[1]?.event_hash },
  keys: { vendor_agent: { public_key: signer.publicKey } },
  events,
};

export const sealingKeys = await keysFrom("D".repeat(43));
const sender = signSealKey(sealingKeys, history, owner, 0);
const header = {
  sender,
  to: aid,
  task: "ix_1",
  kind: "task",
  role: "ROLE_USER",
  place: "opening",
  at: 0,
} as const;
export const sealedPart = envelopePart(await seal({ parts: [{ text: "Hi" }] }, header, sealingKeys, sender));

export const FRAMES = [
  { type: "hello", instance: "1", window: 1, from: "listed", serves: [{ id: "a" }] },
  { type: "done", id: 1, memo: "m", reply: { text: "Hi", state: "completed", artifacts } },
  { type: "answer", id: 1, answer: { effect: "OK", body: "{}", status: 200 } },
];
