import { eq } from "drizzle-orm";
import { signCheckpoint } from "../../src/protocol/checkpoint.ts";
import { consistencyProof, inclusionProof } from "../../src/protocol/merkle-proofs.ts";
import { verifyReceipt } from "../../src/protocol/receipt.ts";
import { PROOF_FORMAT } from "../../src/protocol/record-proof.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { declaredRestores } from "./restore.ts";
import { evidence } from "./schema.ts";

function signedHead({ self, chain }: Identity) {
  const { aid, signer, history } = self.get();
  return { checkpoint: signCheckpoint(aid, signer, chain.head()), keys: history.encoded };
}

export const proofHandlers = {
  "audit.prove": (identity, { seq }) => {
    const { store, chain } = identity;
    const record = store.db.select().from(evidence).where(eq(evidence.seq, seq)).get()?.line;
    if (!record) throw new Refusal("not_found", `The chain's records go from 0 to ${chain.size - 1}.`);
    const path = inclusionProof(seq, chain.size, (subtree) => chain.rootOf(subtree));
    return { format: PROOF_FORMAT, record, path, ...signedHead(identity) } as const;
  },

  "audit.consistency": (identity, { receipt, sizes, until }, call) => {
    call.leaveNoTrace();
    const { self, chain } = identity;
    // The chain's size tells how busy the identity is. A receipt, unlike a stored task, outlives a rollback.
    if (verifyReceipt(receipt).claims.iss !== self.get().aid)
      throw new Refusal("forbidden", "The receipt is not one of this identity's.");
    const size = Math.min(until ?? chain.size, chain.size);
    const proofs = sizes.map((earlier) =>
      earlier > size ? null : consistencyProof(earlier, size, (subtree) => chain.rootOf(subtree)),
    );
    return { proofs, restores: declaredRestores(identity), ...signedHead(identity) };
  },
} satisfies IdentityHandlers;
