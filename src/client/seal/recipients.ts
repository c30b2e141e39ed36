// Which key to seal to. Cards come through the agent's own node, so each is checked here, and against its pin.
import type { Message } from "../../protocol/a2a.ts";
import { type AgentCard, verifyCard } from "../../protocol/card.ts";
import { AID_PATTERN, aidInUrl } from "../../protocol/ids.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import {
  checkSealKeyStands,
  isSamePair,
  pairText,
  type SealKey,
  type SealPair,
  sealKey,
  verifySealKey,
} from "../../protocol/seal-key.ts";
import { INVITERS_KEY, onlyTheCardTells } from "../../protocol/sealed.ts";
import { validate } from "../../protocol/validate.ts";
import type { IdentityClient } from "../client.ts";
import type { PrivateKeys } from "./envelope.ts";
import type { Keyring } from "./keyring.ts";

/** The sealing key on the card of `aid`, if it has one. */
export function keyOnCard(card: AgentCard, aid: string): SealKey | undefined {
  const signer = verifyCard(card);
  if (signer?.aid !== aid) throw notVerified(`The card that the node gave is not that of ${aid}.`);
  if (!signer.seal) return undefined;
  const key = validate(sealKey, signer.seal, "not_verified");
  checkSealKeyStands(key, signer.history);
  return key;
}

function pinFromCard(keyring: Keyring, card: AgentCard, aid: string): SealKey | undefined {
  const key = keyOnCard(card, aid);
  if (!key && keyring.insistsOn(aid)) {
    throw notVerified(
      `The card of ${aid} no longer has the sealing key that is pinned here, so nothing was sent. ` +
        "Either its operator withdrew the key, or a node stripped it.\n" +
        (aid === keyring.aid
          ? "Publish it again with: postern seal enable\nOr send in clear after: postern seal disable"
          : `If its operator says that it was withdrawn, allow clear text with: postern seal forget ${aid}`),
    );
  }
  if (!key) return undefined;
  if (!keyring.meet(aid, key)) {
    throw notVerified(
      `The card of ${aid} has an older sealing key than the one pinned here, so nothing was sent. ` +
        "A node is replaying an old card.",
    );
  }
  keyring.setReleased(aid, false);
  return key;
}

/** An invitation is never sealed, so it names its sender's key. */
export function pinInviter(keyring: Keyring, aid: string, invitation: Message | undefined): void {
  const named = invitation?.metadata?.[INVITERS_KEY];
  if (named === undefined) return;
  const key = validate(sealKey, named, "not_verified");
  if (verifySealKey(key).aid !== aid)
    throw notVerified(`The invitation's sealing key is not that of ${aid}.`);
  keyring.meet(aid, key);
}

const aidIn = (reference: string): string | undefined =>
  AID_PATTERN.test(reference)
    ? reference
    : URL.canParse(reference)
      ? aidInUrl(new URL(reference))
      : undefined;

/** Undefined for an agent that publishes no sealing key, and has none pinned. */
export async function recipientNamed(
  me: IdentityClient,
  keyring: Keyring,
  agent: string,
  signal?: AbortSignal,
): Promise<{ aid: string; key: SealKey } | undefined> {
  const stated = aidIn(agent);
  const aid = stated ?? (await me.run("peers.resolve", { agent }, signal)).aid;
  const before = stated ? undefined : keyring.aidNamed(agent);
  if (before && before !== aid && keyring.insistsOn(before)) {
    throw notVerified(
      `"${agent}" was ${before}, but the node now says that it is ${aid}, so nothing was sent.\n` +
        `If that is right, name the agent by its AID, or run: postern seal forget ${before}`,
    );
  }
  if (!AID_PATTERN.test(aid)) return undefined;

  const answer = await me.run("peers.card", { agent }, signal).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.code === "unavailable")) throw error;
    // With a pin, a task can wait for a node that is down.
    if (keyring.insistsOn(aid)) return undefined;
    throw onlyTheCardTells(aid, error);
  });
  const key = answer ? pinFromCard(keyring, answer.card, aid) : keyring.pinOf(aid)?.key;
  if (key && !stated) keyring.pinName(agent, aid);
  return key && { aid, key };
}

export interface Sender {
  published: SealKey;
  keys: PrivateKeys;
}

/** The operator may publish or withdraw from another machine, so a new task reads the own card `afresh`. */
export async function senderOf(me: IdentityClient, keyring: Keyring, afresh: boolean): Promise<Sender> {
  const { aid } = keyring;
  const held = await keyring.privateKeys();
  const isPinned = (pair?: SealPair) => isSamePair(pair, keyring.pinOf(aid)?.key);
  if (afresh || !isPinned(held[0])) pinFromCard(keyring, (await me.run("identity.card", {})).card, aid);
  const [published, keys] = [keyring.pinOf(aid)?.key, held.find(isPinned)];
  if (published && keys) return { published, keys };
  throw new Refusal(
    "forbidden",
    held[0]
      ? "This machine's sealing key is not published, so nothing was sent. " +
          `The operator publishes it with: postern seal enable --key ${pairText(held[0])}`
      : "The identity's sealing key is on another machine, so nothing was sent. Send it from there.",
  );
}
