// What comes as one file: a receipt or its task, a proof, or a negotiation's log.
import { describeFinding, verifyLog } from "../../protocol/anp/verify.ts";
import { isObject, type JsonObject, MAX_DEPTH, parseJson } from "../../protocol/json.ts";
import { verifyReceiptText } from "../../protocol/receipt-text.ts";
import { PROOF_FORMAT, recordProof, verifyRecordProof } from "../../protocol/record-proof.ts";
import { notVerified } from "../../protocol/refusal.ts";
import { isoTime, SECOND_MS } from "../../protocol/time.ts";
import { validate } from "../../protocol/validate.ts";
import { MIB } from "./bytes.ts";
import type { Report } from "./report.ts";

const MAX_FILE_MIB = 64;

export const KEY_DOUBTS = [
  "Whose AID this is. Compare it with the one that you expect.",
  "That no key was retired since. To ask a node, run: postern verify --hub URL",
];

export async function textOf(file: File): Promise<string> {
  if (file.size > MAX_FILE_MIB * MIB) throw notVerified(`${file.name} is over ${MAX_FILE_MIB} MiB.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim();
  } catch {
    throw notVerified(`${file.name} is not UTF-8. Was it saved as UTF-16?`);
  }
}

function checkReceipt(text: string): Report {
  const { claims, covered } = verifyReceiptText(text);
  return {
    verified: true,
    title: "The receipt is verified",
    facts: {
      Provider: claims.iss,
      Requester: claims.sub,
      Task: claims.task,
      Capability: claims.skill,
      Signed: isoTime(claims.iat * SECOND_MS),
    },
    shows: [
      `That the provider signed that this task ended as ${claims.state}.`,
      ...covered.map((content) => `That it signed exactly the ${content} in this file.`),
    ],
    leavesOpen: [
      ...(covered.includes("request") ? [] : ["What was asked. That takes the whole task, as JSON."]),
      ...KEY_DOUBTS,
      "That the result is correct.",
    ],
  };
}

function checkProof(document: JsonObject): Report {
  const { history, id, record, head } = verifyRecordProof(validate(recordProof, document, "not_verified"));
  return {
    verified: true,
    title: "The record is verified",
    facts: {
      Identity: history.aid,
      Id: id,
      Type: record.type,
      At: record.at,
      Data: JSON.stringify(record.data),
    },
    shows: [`That this is record ${record.seq} of a chain of ${head.size} that the identity signed.`],
    leavesOpen: ["Anything about the other records.", ...KEY_DOUBTS, "That what the record says is true."],
  };
}

function checkLog(log: JsonObject, events: unknown[], head: string | undefined): Report {
  const { verified, failures, unproven, ...verdict } = verifyLog(log, { head });
  if (!verified) {
    const seqs = new Set(failures.flatMap(({ seq }) => seq ?? []));
    return {
      verified,
      title: "The negotiation log is not verified",
      faults: failures.map(describeFinding),
      excerpts: [...seqs].map((seq) => [`Event ${seq}`, JSON.stringify(events[seq - 1] ?? null, null, 2)]),
    };
  }
  return {
    verified,
    title: "The negotiation log is verified",
    facts: {
      Session: verdict.session_id,
      Events: verdict.event_count,
      Head: verdict.chain_head,
      "Vendor's key": verdict.vendor,
      "Buyer's key": verdict.buyer,
      "Accepted offer": verdict.accepted_offer,
    },
    shows: ["That the events link up to this head, and that each signature holds."],
    leavesOpen: [
      "Whose keys these are. Compare them with those that you expect.",
      ...unproven.map(describeFinding),
    ],
  };
}

export async function checkFile(file: File, head: string | undefined): Promise<Report> {
  const text = await textOf(file);
  const document = text.startsWith("{") ? parseJson(text, 2 * MAX_DEPTH) : undefined;
  if (isObject(document) && Array.isArray(document.events)) return checkLog(document, document.events, head);
  if (head) throw notVerified("Only an export or a negotiation log has a head to compare. Clear that field.");
  return isObject(document) && document.format === PROOF_FORMAT ? checkProof(document) : checkReceipt(text);
}
