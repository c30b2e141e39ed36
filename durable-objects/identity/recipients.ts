// Where an agent is, when all that was given is its AID.
import { lookUp } from "../../src/directory/search.ts";
import { requireRemoteCard } from "../../src/outbound/remote-card.ts";
import { BoundedMap } from "../../src/protocol/bounded-map.ts";
import { verifyCard } from "../../src/protocol/card.ts";
import { AID_PATTERN, agentUrl } from "../../src/protocol/ids.ts";
import { extendsHistory } from "../../src/protocol/key-history.ts";
import { notInDirectory, signedAddress } from "../../src/protocol/listing.ts";
import { notVerified, Refusal } from "../../src/protocol/refusal.ts";
import { MINUTE_MS } from "../../src/protocol/time.ts";
import { callObject } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import type { Later } from "../runtime/definition.ts";
import { readDirectory } from "../runtime/directory.ts";
import { operatorReach } from "../runtime/env.ts";
import { discover, knownTarget, onceFound, type Target } from "./agents.ts";
import type { Identity, IdentityHandlers } from "./context.ts";

/** Until when each AID is taken to be on this node without asking again. */
const hostedUntil = new BoundedMap<string, number>(1000);

const needsAddress = ({ self, store }: Identity, { id, url }: Target): boolean =>
  !url && AID_PATTERN.test(id) && id !== self.get().aid && (hostedUntil.get(id) ?? 0) < store.now();

async function isHosted({ env, store }: Identity, aid: string, origin: string): Promise<boolean> {
  try {
    await callObject(env, aid, "identity.keys", fromNode(origin), {});
  } catch (error) {
    if (error instanceof Refusal && error.code === "unknown_agent") return false;
    throw error;
  }
  hostedUntil.set(aid, store.now() + MINUTE_MS);
  return true;
}

/** The directory is only an index, so the address counts because the AID signed it. */
async function locate(identity: Identity, aid: string, origin: string): Promise<Target> {
  if (await isHosted(identity, aid, origin)) return { id: aid };
  const { card } = await readDirectory(identity.env, (db) => lookUp(db, aid));
  const signer = card && verifyCard(card);
  if (!card || signer?.aid !== aid) throw notInDirectory(aid);
  const pinned = identity.peers.keysOf(aid);
  if (pinned && !extendsHistory(signer.history, pinned))
    throw notVerified(
      `The directory's card for ${aid} is signed by a retired key. Name the agent by its URL.`,
    );
  const address = signedAddress(card, signer);
  if (address.origin === origin) throw notInDirectory(aid);
  return { id: aid, url: agentUrl(address.origin, aid) };
}

/** As `withTarget`, for an agent that has to be reached. Only an AID that is neither here nor pinned reads D1. */
export function withRecipient<Value>(
  identity: Identity,
  reference: string,
  origin: string,
  act: (target: Target) => Value,
): Value | Later<Value> {
  const known = knownTarget(identity, reference, origin);
  if (!known) return onceFound(identity, () => discover(identity, reference, origin), act);
  if (!needsAddress(identity, known)) return act(known);
  return onceFound(identity, () => locate(identity, known.id, origin), act);
}

export async function cardAt({ env }: Identity, { id, url }: Target, origin: string) {
  const { card } = url
    ? await requireRemoteCard(url, operatorReach(env))
    : await callObject(env, id, "identity.card", fromNode(origin), {});
  return card;
}

export const recipientHandlers = {
  "peers.card": (identity, { agent }, { origin }) => {
    const known = knownTarget(identity, agent, origin) ?? { id: agent, url: agent };
    if (known.id.startsWith("guest:")) throw new Refusal("bad_request", "A guest has no card.");
    return async () => {
      const target = needsAddress(identity, known) ? await locate(identity, known.id, origin) : known;
      return { card: await cardAt(identity, target, origin), url: target.url ?? agentUrl(origin, target.id) };
    };
  },
} satisfies IdentityHandlers;
