// Reaching another Postern identity for what is no task: its signed card, or an operation as its peer.
import { type AgentCard, type CardIdentity, verifyCard } from "../../src/protocol/card.ts";
import { AID_PATTERN } from "../../src/protocol/ids.ts";
import { extendsHistory } from "../../src/protocol/key-history.ts";
import { signedAddress } from "../../src/protocol/listing.ts";
import { notVerified, Refusal } from "../../src/protocol/refusal.ts";
import { type Target, targetAt } from "./agents.ts";
import { askAsPeer } from "./as-peer.ts";
import type { Identity } from "./context.ts";
import { withRecipient } from "./recipients.ts";

export interface SignedCard {
  target: Target;
  card: AgentCard;
  signer: CardIdentity;
}

/** Where `askAsPeer` finds an identity. */
export const placeOf = ({ id, url }: Target, ownOrigin: string) => ({
  origin: url && new URL(url).origin,
  aid: id,
  ownOrigin,
});

export async function findIdentity(identity: Identity, reference: string, origin: string): Promise<Target> {
  const found = withRecipient(identity, reference, origin, (target) => target);
  const target = typeof found === "function" ? await found() : found;
  if (AID_PATTERN.test(target.id)) return target;
  throw new Refusal("unsupported", `${target.id} has no AID. It can be sent tasks with: postern delegate`);
}

/** Undefined unless the AID signed the card, with a key that is not known to have retired. */
export function signedCardOf(identity: Identity, aid: string, card: AgentCard, origin: string) {
  const [signer, pinned] = [verifyCard(card), identity.peers.keysOf(aid)];
  if (signer?.aid !== aid || (pinned && !extendsHistory(signer.history, pinned))) return undefined;
  return { target: targetAt(signedAddress(card, signer), aid, origin), card, signer };
}

/** From the agent itself, so it is current, and has the skills that only listed callers see. */
export async function cardOfAgent(
  identity: Identity,
  reference: string,
  origin: string,
): Promise<SignedCard> {
  const target = await findIdentity(identity, reference, origin);
  const card = await askAsPeer(identity, placeOf(target, origin), "a2a.card", {});
  const signed = signedCardOf(identity, target.id, card, origin);
  if (!signed) throw notVerified(`The card is not signed by the current key of ${target.id}.`);
  return { ...signed, target };
}
