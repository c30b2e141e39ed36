import { createSigner, type Signer } from "../../src/protocol/crypto.ts";
import { type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { type ReceiptClaims, receiptSigner } from "../../src/protocol/receipt.ts";
import { noSuchIdentity } from "../../src/protocol/refusal.ts";
import type { Envelope } from "../runtime/caller.ts";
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
  /** `PrivateKeys`, sealed under the object's key. */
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

type Keeper = { store: Store; vault: Vault };

const keysKey = (keyEvents: number): string => `keys_as_of ${keyEvents}`;

/** The key history as it travelled when it had this many events. */
export const keysAsOf = (store: Store, keyEvents: number): string => String(store.read(keysKey(keyEvents)));

export const hasKeys = (store: Store): boolean => store.read(KEYS) !== undefined;

export function saveKeys({ store, vault }: Keeper, history: KeyHistory, keys: PrivateKeys): void {
  const wrapped = vault.sealText(`keys:${history.aid}`, keys);
  store.write(KEYS, { history: history.encoded, wrapped } satisfies StoredKeys);
  store.write(keysKey(history.events.length), history.encoded);
}

export function loadSelf({ store, vault }: Keeper): Self {
  const stored = store.read<StoredKeys>(KEYS);
  if (!stored) throw noSuchIdentity();
  const history = verifyKeyHistory(stored.history);
  const { signingKey, contentKey } = vault.openText<PrivateKeys>(`keys:${history.aid}`, stored.wrapped);
  const signer = createSigner(signingKey);
  const signReceipt = receiptSigner(history, signer);
  return { aid: history.aid, history, signer, contentKey, vault: new Vault(contentKey), signReceipt };
}

/** How the identity presents itself to another object on this node, where no signature is needed. */
export const asPeer = ({ aid, history }: Self, origin: string): Envelope => ({
  credential: { kind: "peer", aid, keys: history.encoded },
  origin,
  relayed: true,
});
