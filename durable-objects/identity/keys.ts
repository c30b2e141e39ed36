import { createSigner, type Signer } from "../../src/protocol/crypto.ts";
import { type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { type ReceiptClaims, receiptSigner } from "../../src/protocol/receipt.ts";
import { noSuchIdentity, Refusal } from "../../src/protocol/refusal.ts";
import type { Envelope } from "../runtime/caller.ts";
import type { Env } from "../runtime/env.ts";
import type { Store } from "../runtime/store.ts";
import { Vault } from "../runtime/vault.ts";

const KEYS = "keys";

interface PrivateKeys {
  signingKey: string;
  /** Encrypts the identity's content and config. */
  contentKey: string;
}

interface StoredKeys {
  history: string;
  /** `PrivateKeys`, sealed under the node secret. */
  wrapped: string;
}

/** The identity's own keys, ready for use. */
export interface Self {
  aid: string;
  history: KeyHistory;
  signer: Signer;
  contentKey: string;
  vault: Vault;
  signReceipt(claims: ReceiptClaims): string;
}

export const hasKeys = (store: Store): boolean => store.read(KEYS) !== undefined;

export function saveKeys(store: Store, env: Env, history: KeyHistory, keys: PrivateKeys): void {
  const wrapped = new Vault(env.POSTERN_NODE_SECRET).sealText(`keys:${history.aid}`, keys);
  store.write(KEYS, { history: history.encoded, wrapped } satisfies StoredKeys);
}

export function loadSelf(store: Store, env: Env): Self {
  const stored = store.read<StoredKeys>(KEYS);
  if (!stored) throw noSuchIdentity();
  const history = verifyKeyHistory(stored.history);
  const { signingKey, contentKey } = unwrapKeys(env, history.aid, stored.wrapped);
  const signer = createSigner(signingKey);
  const signReceipt = receiptSigner(history, signer);
  return { aid: history.aid, history, signer, contentKey, vault: new Vault(contentKey), signReceipt };
}

function unwrapKeys(env: Env, aid: string, wrapped: string): PrivateKeys {
  try {
    return new Vault(env.POSTERN_NODE_SECRET).openText(`keys:${aid}`, wrapped);
  } catch {
    throw new Refusal(
      "unavailable",
      "POSTERN_NODE_SECRET is not the secret under which this identity was created.",
    );
  }
}

/** How the identity presents itself to another object on this node, where no signature is needed. */
export const asPeer = ({ aid, history }: Self, origin: string): Envelope => ({
  credential: { kind: "peer", aid, keys: history.encoded },
  origin,
  relayed: true,
});
