import type { Output } from "../operations/index.ts";
import { createSigner, randomSecret } from "../protocol/crypto.ts";
import { rotate, verifyKeyHistory } from "../protocol/key-history.ts";
import { type SealPair, signSealKey } from "../protocol/seal-key.ts";
import type { IdentityClient } from "./client.ts";

/**
 * Gives the identity a new signing key, in one commit on its node. `operator` signs with `ownerKey`.
 * Keep a `newOwnerKey` safe before calling: the rotation may be made even if no answer arrives.
 * A new owner key withdraws the sealing key, unless `sealPair` names it to be signed again.
 */
export async function rotateKeys(
  operator: IdentityClient,
  ownerKey: string,
  newOwnerKey = ownerKey,
  sealPair?: SealPair,
): Promise<Output<"keys.rotate">> {
  const signingKey = randomSecret();
  const signers = {
    owner: createSigner(ownerKey),
    newOwner: createSigner(newOwnerKey),
    newSigning: createSigner(signingKey),
  };
  const { keys, chain } = await operator.run("keys.prepare", {});
  const history = rotate(verifyKeyHistory(keys), { ...signers, chain });
  const seal = sealPair && signSealKey(sealPair, history, signers.newOwner, Date.now());
  return operator.run("keys.rotate", { keys: history.encoded, signing_key: signingKey, seal });
}
