// Who a broadcast goes to. The work here is the same few queries, however many they are.
import { addressesOf, findAgents } from "../../../src/directory/search.ts";
import type { Input } from "../../../src/operations/index.ts";
import { MAX_AUDIENCE } from "../../../src/operations/messaging.ts";
import { AID_PATTERN } from "../../../src/protocol/ids.ts";
import { extendsHistory, verifyKeyHistory } from "../../../src/protocol/key-history.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { readDirectory } from "../../runtime/directory.ts";
import { knownTarget, type Target } from "../agents.ts";
import type { Identity } from "../context.ts";

type Audience = Pick<Input<"broadcast.send">, "to" | "tag">;

/** Every kind of audience comes down to a list of agents here. */
async function membersOf(identity: Identity, { to = [], tag }: Audience, origin: string): Promise<Target[]> {
  if (!tag) return to.map((reference) => named(identity, reference, origin));
  const query = { tag, status: "all", limit: MAX_AUDIENCE } as const;
  const { agents, next } = await readDirectory(identity.env, (db) => findAgents(db, query));
  if (next)
    throw new Refusal("too_large", `More than ${MAX_AUDIENCE} agents have that tag; nothing was sent.`);
  const isWanted = (id: string) => id !== identity.self.get().aid && identity.peers.get(id).list !== "deny";
  return agents
    .map(({ aid, url }) => (aid ? named(identity, aid, origin) : { id: url, url }))
    .filter(({ id }) => isWanted(id));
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
