import * as z from "zod";
import type { Artifact, Message, Task } from "./a2a.ts";
import { readCall } from "./capability-call.ts";
import { sha256 } from "./crypto.ts";
import { taskReference } from "./ids.ts";
import { reward } from "./job.ts";
import { canonicalJson } from "./json.ts";
import { checkKeyCovers, hexDigest, type KeyHistory, longerHistory, treeHead } from "./key-history.ts";
import { POST } from "./post.ts";
import { notVerified } from "./refusal.ts";
import { SEAL } from "./sealed.ts";
import { statementKind, type Verified } from "./statement.ts";
import { STATES, stateOf } from "./task-state.ts";
import { metered } from "./wallet.ts";
import { settlementsIn, X402 } from "./x402.ts";

const receiptClaims = z.looseObject({
  /** The provider, and the requester. */
  iss: z.string(),
  sub: z.string(),
  iat: z.int(),
  task: z.string(),
  skill: z.string().optional(),
  state: z.enum(STATES),
  effect_status: z.string().optional(),
  reason: z.string().optional(),
  /** Salted commitments to the opening message, the artifacts and the provider's messages. */
  request: hexDigest,
  result: hexDigest,
  replies: z.object({ count: z.int(), commitment: hexDigest }).optional(),
  /** A paid call's hold, and whether it was captured or released. A metered charge's `amount` is what was captured. */
  payment: z
    .object({
      id: z.string(),
      payer: z.string(),
      amount: z.int(),
      ledger: z.string(),
      charged: z.boolean(),
      metered: metered.optional(),
    })
    .optional(),
  /** What a job paid for the seat that the task stands for. */
  reward: reward.optional(),
  /** The provider's chain just after the record of this outcome, and that record's id. */
  chain: treeHead,
  record: hexDigest,
});
export type ReceiptClaims = z.infer<typeof receiptClaims>;

const salts = z.object({ request: z.string(), result: z.string() });
export type Salts = z.infer<typeof salts>;

/** Salted, because a plain hash of a short answer can be guessed. */
export const commitment = (salt: string, value: unknown): string =>
  sha256(`${salt}\n${canonicalJson(value)}`);

export const requestCommitment = (salt: string, message: Message): string =>
  commitment(salt, { skill: readCall(message)?.skill, parts: message.parts, post: message.metadata?.[POST] });

const repliesIn = (history: Message[]) => history.filter(({ role }) => role === "ROLE_AGENT");

export function resultCommitments(
  salt: string,
  artifacts: Artifact[],
  history: Message[],
): Pick<ReceiptClaims, "result" | "replies"> {
  const replies = repliesIn(history).map(({ parts }) => parts);
  const result = commitment(salt, { artifacts });
  if (replies.length === 0) return { result };
  return { result, replies: { count: replies.length, commitment: commitment(salt, { replies }) } };
}

const receipts = statementKind("receipt", "provider", receiptClaims);

export const { signer: receiptSigner, assemble: assembleReceipt } = receipts;

export type VerifiedReceipt = Verified<ReceiptClaims>;

/** `known` is the provider's key history from another source; it exposes a key retired since. */
export function verifyReceipt(receipt: string, known?: KeyHistory): VerifiedReceipt {
  const { claims, history } = receipts.verify(receipt);
  checkKeyCovers(longerHistory(history, known), history.current.signing_key, claims.chain);
  return { claims, history };
}

export type CoveredContent = "request" | "result" | "replies";

/** Checks a task against its receipt. `covered` lists the content that was there to be checked. */
export function verifyTask(task: Task, known?: KeyHistory): VerifiedReceipt & { covered: CoveredContent[] } {
  const metadata = task.metadata ?? {};
  if (typeof metadata["anet.receipt"] !== "string") throw notVerified("The task carries no receipt.");
  const verified = verifyReceipt(metadata["anet.receipt"], known);
  const { claims } = verified;

  const stated = {
    task: taskReference(task.id, claims.sub),
    state: stateOf(task),
    skill: metadata["anet.skill"],
    effect_status: metadata["anet.effect_status"],
    reason: metadata["anet.reason"],
  };
  for (const [name, value] of Object.entries(stated)) {
    if (claims[name] !== value) throw notVerified(`The task's ${name} is not the one in its receipt.`);
  }
  const charge = settlementsIn(metadata).find(({ success }) => success)?.transaction;
  const saysCharged = metadata[X402.status] === "payment-completed";
  if (saysCharged !== Boolean(charge) || charge !== (claims.payment?.charged ? claims.payment.id : undefined))
    throw notVerified("The task's payment is not the one in its receipt.");
  if (metadata[SEAL] !== undefined) {
    throw notVerified(
      "The receipt covers this task as the nodes hold it, not as it was opened here. " +
        "Get that form with: POSTERN_SEAL=off postern task get TASK",
    );
  }
  const shown = task.artifacts?.length || task.history?.length;
  if (metadata["anet.salts"] === undefined && !shown) return { ...verified, covered: [] };
  const taskSalts = salts.safeParse(metadata["anet.salts"]).data;
  if (!taskSalts) throw notVerified("The task has content, but not the salts that tie it to its receipt.");
  return { ...verified, covered: checkContent(task, claims, taskSalts) };
}

function checkContent(task: Task, claims: ReceiptClaims, { request, result }: Salts): CoveredContent[] {
  const history = task.history ?? [];
  const actual = resultCommitments(result, task.artifacts ?? [], history);
  if (actual.result !== claims.result)
    throw notVerified("The task's artifacts are not those in its receipt.");

  // A history cut to its latest messages cannot be checked; the metadata says when it was cut.
  if (task.metadata?.["anet.history_omitted"]) return ["result"];
  const [opening] = history;
  if (!opening || requestCommitment(request, opening) !== claims.request) {
    throw notVerified("The task's request is not the one in its receipt.");
  }
  if (actual.replies?.commitment !== claims.replies?.commitment) {
    throw notVerified("The provider's messages are not those in the receipt.");
  }
  return claims.replies ? ["request", "result", "replies"] : ["request", "result"];
}
