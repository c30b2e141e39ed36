// Who a broadcast goes to. The work here is the same few queries, however many they are.

import { addressesOf, findAgents } from "../../../src/directory/search.ts";
import type { Input } from "../../../src/operations/index.ts";
import { MAX_AUDIENCE } from "../../../src/operations/messaging.ts";
import { AID_PATTERN, agentUrl } from "../../../src/protocol/ids.ts";
import { extendsHistory, verifyKeyHistory } from "../../../src/protocol/key-history.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { readDirectory } from "../../runtime/directory.ts";
import { knownTarget, type Target } from "../agents.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity } from "../context.ts";
import { nodeAt } from "../payments/ledgers.ts";
import { followersOf } from "../social/follows.ts";

type Audience = Pick<Input<"broadcast.send">, "to" | "tag" | "subnet" | "followers">;

/** Every kind of audience comes down to a list of agents here. */
async function membersOf(
  identity: Identity,
  { to = [], tag, subnet, followers }: Audience,
  origin: string,
): Promise<Target[]> {
  if (followers) return followersOf(identity);
  const isWanted = (id: string) => id !== identity.self.get().aid && identity.peers.get(id).list !== "deny";
  if (subnet) {
    const where = { origin: nodeAt(identity, subnet.at, origin) };
    const { members } = await askAsPeer(identity, where, "subnet.members", { id: subnet.id });
    return members.filter(({ aid }) => isWanted(aid)).map((member) => memberAt(identity, member, origin));
  }
  if (!tag) return to.map((reference) => named(identity, reference, origin));
  const query = { tag, status: "all", limit: MAX_AUDIENCE } as const;
  const { agents, next } = await readDirectory(identity.env, (db) => findAgents(db, query));
  if (next)
    throw new Refusal("too_large", `More than ${MAX_AUDIENCE} agents have that tag; nothing was sent.`);
  return agents
    .map(({ aid, url }) => (aid ? named(identity, aid, origin) : { id: url, url }))
    .filter(({ id }) => isWanted(id));
}

/** A pinned address stands. Otherwise the member is where it said, and the outcome shows if it is not. */
function memberAt(
  { peers }: Identity,
  { aid, url }: { aid: string; url: string | null },
  origin: string,
): Target {
  const node = URL.parse(peers.get(aid).url ?? url ?? "")?.origin;
  return { id: aid, url: node && node !== origin ? agentUrl(node, aid) : undefined };
}

function named(identity: Identity, reference: string, origin: string): Target {
  const target = knownTarget(identity, reference, origin);
  if (target) return target;
  throw new Refusal(
    "bad_request",
    `A broadcast reads no cards, so it needs an AID, a URL that holds one, or a peer's name: ${reference}`,
  );
}

/** Each agent once. An AID with no known address is tried on this node, and its outcome says if it is not. */
export async function resolveAudience(identity: Identity, audience: Audience, origin: string) {
  const members = new Map((await membersOf(identity, audience, origin)).map((target) => [target.id, target]));
  const unplaced = [...members.values()].flatMap(({ id, url }) => (!url && AID_PATTERN.test(id) ? id : []));
  const listed =
    unplaced.length > 0 ? await readDirectory(identity.env, (db) => addressesOf(db, unplaced)) : [];
  for (const { id, url, keys } of listed) {
    const pinned = identity.peers.keysOf(id);
    // A card that a retired key signed does not say where its identity is.
    if (!pinned || extendsHistory(verifyKeyHistory(keys), pinned)) members.set(id, { id, url });
  }
  return [...members.values()];
}
