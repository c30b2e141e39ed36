// An owner's word that the identity's chain was cut back to a backup, and went on from there.
import * as z from "zod";
import { type Signer, verifySignature } from "./crypto.ts";
import { canonicalJson } from "./json.ts";
import { type KeyHistory, treeHead } from "./key-history.ts";

export const restoration = z.strictObject({
  aid: z.string().max(100),
  /** The chain as the backup had it. */
  chain: treeHead,
  backup_at: z.iso.datetime(),
  restored_at: z.iso.datetime(),
});
export type Restoration = z.infer<typeof restoration>;

export const declaredRestoration = restoration.extend({
  owner_key: z.string().max(100),
  signature: z.string().max(100),
});
export type DeclaredRestoration = z.infer<typeof declaredRestoration>;

const signedText = ({ aid, chain, backup_at, restored_at }: Restoration): string =>
  `postern-restored\n${canonicalJson({ aid, chain, backup_at, restored_at })}`;

export const declareRestoration = (restored: Restoration, owner: Signer): DeclaredRestoration => ({
  ...restored,
  owner_key: owner.publicKey,
  signature: owner.sign(signedText(restored)),
});

/** An owner key that had been retired by that point of the chain declares nothing. */
export function isOwnersWord(declared: DeclaredRestoration, { aid, events }: KeyHistory): boolean {
  const { owner_key, signature, chain } = declared;
  const wasOwner = events.some(
    (event, seq) => event.owner_key === owner_key && (events[seq + 1]?.chain?.size ?? Infinity) > chain.size,
  );
  return declared.aid === aid && wasOwner && verifySignature(owner_key, signedText(declared), signature);
}
