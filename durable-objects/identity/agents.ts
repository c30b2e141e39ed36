// From the name that someone gave an agent to who it is and where.
import { eq } from "drizzle-orm";
import { requireRemoteCard } from "../../src/outbound/remote-card.ts";
import { AID_PATTERN, agentUrl, aidInUrl } from "../../src/protocol/ids.ts";
import { signedAddress } from "../../src/protocol/listing.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { urlProblem } from "../../src/protocol/url-guard.ts";
import type { Later } from "../runtime/definition.ts";
import { operatorReach } from "../runtime/env.ts";
import type { Identity } from "./context.ts";
import { peers } from "./schema.ts";

export interface Target {
  /** An AID, `guest:<name>`, or a stock agent's URL. */
  id: string;
  /** Absent for an identity on this node, and for one whose address is not known. */
  url?: string;
}

export const targetAt = (url: URL, aid: string, origin: string): Target =>
  url.origin === origin ? { id: aid } : { id: aid, url: agentUrl(url.origin, aid) };

/** Undefined if only the agent's card can tell. */
export function knownTarget(identity: Identity, reference: string, origin: string): Target | undefined {
  const withAddress = (id: string): Target => ({ id, url: identity.peers.get(id).url ?? undefined });
  if (AID_PATTERN.test(reference) || reference.startsWith("guest:")) return withAddress(reference);

  const url = URL.parse(reference);
  if (!url) {
    const named = identity.store.db.select().from(peers).where(eq(peers.name, reference)).get();
    if (named) return withAddress(named.id);
    throw new Refusal(
      "unknown_agent",
      `"${reference}" is not an AID, a URL or the name of a peer. List the names with: postern peers list, or postern id ls`,
    );
  }
  const aid = aidInUrl(url);
  const problem =
    aid && url.origin === origin ? undefined : urlProblem(reference, operatorReach(identity.env));
  if (problem) throw new Refusal("bad_request", `The agent's URL ${problem}.`);
  if (aid) return targetAt(url, aid, origin);
  return identity.peers.get(url.href).url ? withAddress(url.href) : undefined;
}

/** Who the card at a URL says that the agent is. */
export async function discover(identity: Identity, reference: string, origin: string): Promise<Target> {
  const { href } = new URL(reference);
  const { card, identity: signer } = await requireRemoteCard(href, operatorReach(identity.env));
  if (!signer) return { id: href, url: href };
  return targetAt(signedAddress(card, signer), signer.aid, origin);
}

/** Acts in a commit of its own, once the agent has been found. */
export const onceFound =
  <Value>({ store }: Identity, find: () => Promise<Target>, act: (target: Target) => Value): Later<Value> =>
  async () => {
    const target = await find();
    return store.commit(() => act(target));
  };

/** Acts in this commit if the agent is known, and otherwise in another, once its card has been read. */
export function withTarget<Value>(
  identity: Identity,
  reference: string,
  origin: string,
  act: (target: Target) => Value,
): Value | Later<Value> {
  const known = knownTarget(identity, reference, origin);
  return known ? act(known) : onceFound(identity, () => discover(identity, reference, origin), act);
}
