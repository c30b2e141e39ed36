// One evidence record, with all that a stranger needs to check it and nothing of any other record.
import * as z from "zod";
import { verifyCheckpoint } from "./checkpoint.ts";
import { type EvidenceRecord, evidenceRecord } from "./evidence.ts";
import { parseJson } from "./json.ts";
import { hexDigest, type KeyHistory, longerHistory, verifyKeyHistory } from "./key-history.ts";
import { leafHash, type TreeHead } from "./merkle.ts";
import { provesInclusion } from "./merkle-proofs.ts";
import { notVerified } from "./refusal.ts";
import { validate } from "./validate.ts";

export const PROOF_FORMAT = "postern-proof/1";

export const merklePath = z.array(hexDigest).max(64);

export const recordProof = z.object({
  format: z.literal(PROOF_FORMAT),
  record: z.string().describe("The record's line, exactly as it was hashed"),
  path: merklePath,
  checkpoint: z.string(),
  keys: z.string(),
});
export type RecordProof = z.infer<typeof recordProof>;

export interface ProvenRecord {
  history: KeyHistory;
  id: string;
  record: EvidenceRecord;
  head: TreeHead;
}

/** `known` is the signer's key history from another source; it exposes a key retired since. */
export function verifyRecordProof(proof: RecordProof, known?: KeyHistory): ProvenRecord {
  const history = longerHistory(verifyKeyHistory(proof.keys), known);
  const head = verifyCheckpoint(proof.checkpoint, history);
  const record = validate(evidenceRecord, parseJson(proof.record), "not_verified");
  const id = leafHash(proof.record);
  if (!provesInclusion(proof.path, id, record.seq, head)) {
    throw notVerified(`This is not record ${record.seq} of the chain that the checkpoint signs.`);
  }
  return { history, id, record, head };
}
