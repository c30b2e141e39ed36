// Replacing the identity's keys, and telling its peers.

import { and, like, sql } from "drizzle-orm";
import { createSigner } from "../../src/protocol/crypto.ts";
import { extendsHistory, type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { checkSealKeyStands } from "../../src/protocol/seal-key.ts";
import { SECOND_MS } from "../../src/protocol/time.ts";
import type { Settle } from "../runtime/outbox.ts";
import { askAsPeer } from "./as-peer.ts";
import { changeSettings } from "./configure.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "./context.ts";
import { saveKeys } from "./keys.ts";
import { deliverAfresh } from "./listen/deliver.ts";
import { queueNews, untilHeard } from "./news.ts";
import { ledgers } from "./payments/schema.ts";
import { peers } from "./schema.ts";
import { publishSealKey } from "./sealing.ts";
import { recheckWatchers } from "./tasks/watchers.ts";

/** Time for the operator to sign the head and send it back, while nothing is added to the chain. */
const PAUSE_MS = 5 * SECOND_MS;

function checkRotation({ self, chain }: Identity, next: KeyHistory, signingKey: string): void {
  const { history } = self.get();
  if (!extendsHistory(next, history) || next.events.length !== history.events.length + 1)
    throw new Refusal("conflict", "The key history must be the present one with one more event.");
  const { signing_key, chain: named } = next.current;
  if (createSigner(signingKey).publicKey !== signing_key)
    throw new Refusal("bad_request", "signing_key is not the key that the new event names.");
  if (history.events.some((event) => event.signing_key === signing_key))
    throw new Refusal("bad_request", "The new signing key has been used before.");
  // An earlier head would void the receipts signed since; a later one would leave the old key some use.
  const { size, root } = chain.head();
  if (named?.size !== size || named.root !== root)
    throw new Refusal(
      "conflict",
      "The chain has moved on since the rotation was signed; nothing was changed.",
    );
}

/** Returns how many peers there are to tell. Ledgers are told too, so that the old key can spend nothing. */
function queueKeys({ store, outbox }: Identity): number {
  const { db } = store;
  const known = and(like(peers.id, "aid%"), sql`${peers.list} IS NOT 'deny'`);
  const toPeers = db.select().from(peers).where(known).all();
  const receivers: IdentityJobs["keys"][] = [
    {},
    ...db.select().from(ledgers).all(),
    ...toPeers.map(({ id, url }) => ({ aid: id, origin: url ? new URL(url).origin : undefined })),
  ];
  // Left to the alarm, which starts them a batch at a time.
  for (const to of receivers)
    outbox.schedule(`keys:${to.aid ?? to.origin ?? "ledger"}`, "keys", to, store.now() + 1);
  return toPeers.length;
}

export const sendKeys = (identity: Identity, to: IdentityJobs["keys"], attempt: number): Promise<Settle> =>
  untilHeard(askAsPeer(identity, to, to.aid ? "keys.announce" : "ledger.account", {}), attempt);

export const rotationHandlers = {
  "keys.prepare": ({ store, self, chain }) => {
    store.pause(PAUSE_MS);
    return { keys: self.get().history.encoded, chain: chain.head() };
  },

  "keys.rotate": (identity, { keys, signing_key: signingKey, seal }) => {
    const { store, self, chain } = identity;
    store.resume();
    const history = verifyKeyHistory(keys);
    checkRotation(identity, history, signingKey);
    const ownerChanges = history.current.owner_key !== self.get().history.current.owner_key;
    if (seal) checkSealKeyStands(seal, history);
    saveKeys(identity, history, { signingKey, contentKey: self.get().contentKey });
    self.invalidate();
    const { id, seq, signing_key, owner_key } = history.current;
    chain.append("anet.identity.rotated", { event: id, key_seq: seq, signing_key, owner_key });
    // The card is signed anew, and dated later than the one that directories have.
    changeSettings(identity, {});
    if (seal || ownerChanges) publishSealKey(identity, seal);
    // This closes the sockets of listeners that signed with a retired owner key.
    deliverAfresh(identity);
    recheckWatchers(identity);
    queueNews(identity, "keys");
    const told = queueKeys(identity);
    return { aid: history.aid, key_events: history.events.length, signing_key, owner_key, peers: told };
  },

  // The caller's history is pinned after any request that leaves a trace. A repeat changes nothing.
  "keys.announce": (identity, _input, call) => {
    if (identity.peers.get(call.caller.id).id) call.takeNonce();
    else call.leaveNoTrace();
    return {};
  },
} satisfies IdentityHandlers;
