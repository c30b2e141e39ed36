// Every receipt names its provider's chain. This holds a provider to all that it has named to us.

import * as z from "zod";
import { proofOperations, SIZES_PER_REQUEST } from "../operations/proofs.ts";
import { verifyCheckpoint } from "../protocol/checkpoint.ts";
import { hexDigest, longerHistory, verifyKeyHistory } from "../protocol/key-history.ts";
import type { TreeHead } from "../protocol/merkle.ts";
import { provesConsistency } from "../protocol/merkle-proofs.ts";
import { verifyReceipt } from "../protocol/receipt.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { type DeclaredRestoration, isOwnersWord } from "../protocol/restoration.ts";
import { SECOND_MS } from "../protocol/time.ts";
import { validate } from "../protocol/validate.ts";
import type { IdentityClient } from "./client.ts";

const TIMEOUT_MS = 30 * SECOND_MS;

const acceptedResult = z.object({
  task: z.string(),
  witnessed: z.object({ size: z.int(), root: hexDigest }),
});

/** A provider's chain as the receipt of one task named it. */
export interface Witnessed extends TreeHead {
  task: string;
  at: string;
}

export interface PeerVerdict {
  /**
   * `rolled_back`: the chain is shorter than it was. `rewritten`: it holds other records than it did.
   * `restored`: either, but its owner has declared restores that account for every contradicted receipt.
   */
  verdict: "consistent" | "restored" | "rolled_back" | "rewritten";
  aid: string;
  /** How many receipts were checked. */
  receipts: number;
  head: TreeHead;
  /** Signed by the provider. Beside a contradicted task's receipt, it is evidence for anyone. */
  checkpoint: string;
  /** Shortest chain first. */
  contradicted: Witnessed[];
  /** The restores that the owner has signed, and that the chain does go on from. */
  restores: DeclaredRestoration[];
}

/** A restore loses what came after its backup and before itself, and excuses nothing else. */
export const isLostIn = ({ size, at }: Witnessed, { chain, restored_at }: DeclaredRestoration): boolean =>
  size > chain.size && Date.parse(at) <= Date.parse(restored_at);

async function witnessedOf(me: IdentityClient, peer: string): Promise<Witnessed[]> {
  const heads: Witnessed[] = [];
  let before: number | undefined;
  do {
    const page = await me.run("audit.list", { type: "anet.result.accepted", peer, before, limit: 1000 });
    for (const { at, data } of page.records) {
      const result = acceptedResult.safeParse(data).data;
      if (result) heads.push({ ...result.witnessed, task: result.task, at });
    }
    before = page.next;
  } while (before !== undefined);
  return heads.sort((one, other) => one.size - other.size);
}

/** `provider` needs no credentials. `keys` is its key history as `me` has pinned it, if it has. */
export async function verifyPeer(
  me: IdentityClient,
  provider: IdentityClient,
  { aid, keys }: { aid: string; keys?: string },
): Promise<PeerVerdict> {
  const heads = await witnessedOf(me, aid);
  const latest = heads.at(-1);
  if (!latest) throw new Refusal("not_found", `This identity has no verified receipt from ${aid} to check.`);
  const { metadata } = await me.run("task.get", { id: latest.task, role: "requester", history: 0 });
  const receipt = String(metadata?.["anet.receipt"]);
  const ask = async (sizes: number[], until?: number) =>
    validate(
      proofOperations["audit.consistency"].output,
      await provider.run("audit.consistency", { receipt, sizes, until }, AbortSignal.timeout(TIMEOUT_MS)),
      "bad_answer",
    );

  // Every proof must lead to this one head, or each batch could be answered from another fork.
  const { checkpoint, keys: shownKeys, restores: declared } = await ask([]);
  const shown = verifyKeyHistory(shownKeys);
  const known = keys ? verifyKeyHistory(keys) : verifyReceipt(receipt).history;
  const forgotRotation = longerHistory(shown, known).events.length > shown.events.length;
  const head = verifyCheckpoint(checkpoint, shown);

  const unproven = async <Head extends TreeHead>(earlier: Head[]) => {
    const failed: Head[] = [];
    for (let start = 0; start < earlier.length; start += SIZES_PER_REQUEST) {
      const batch = earlier.slice(start, start + SIZES_PER_REQUEST);
      const sizes = batch.map(({ size }) => Math.max(1, size));
      const { proofs } = await ask(sizes, head.size);
      failed.push(...batch.filter((seen, index) => !provesConsistency(proofs[index] ?? [], seen, head)));
    }
    return failed;
  };
  const contradicted = await unproven(heads);
  const signed = declared.filter((restore) => isOwnersWord(restore, longerHistory(shown, known)));
  const elsewhere = await unproven(signed.map(({ chain }) => chain));
  const restores = signed.filter(({ chain }) => !elsewhere.includes(chain));
  const first = contradicted.find((seen) => !restores.some((restore) => isLostIn(seen, restore)));
  if (!first && forgotRotation) {
    throw notVerified(
      `${aid} signs with keys that its owner has retired: it was rolled back, or is an impostor.`,
    );
  }
  const excused = contradicted.length > 0 ? "restored" : "consistent";
  const verdict = !first ? excused : first.size > head.size ? "rolled_back" : "rewritten";
  return { verdict, aid, receipts: heads.length, head, checkpoint, contradicted, restores };
}
