import type { Request } from "../operations/index.ts";
import { createSigner, randomSecret } from "../protocol/crypto.ts";
import { incept } from "../protocol/key-history.ts";

export interface NewIdentity {
  aid: string;
  /** Keep this before sending `founding`: it is the only way to operate the identity, and no node has it. */
  ownerKey: string;
  /** The input of `identity.create`. */
  founding: Request<"identity.create">;
}

export function newIdentity(profile: Request<"identity.create">["profile"]): NewIdentity {
  const [ownerKey, signingKey] = [randomSecret(), randomSecret()];
  const history = incept(createSigner(ownerKey), createSigner(signingKey));
  return {
    aid: history.aid,
    ownerKey,
    founding: { keys: history.encoded, signing_key: signingKey, profile },
  };
}
