// A follow is kept on both sides. It opens no door: it only tells an agent who wants its broadcasts.
import { and, count, desc, eq, lt, notInArray } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import { MAX_AUDIENCE } from "../../../src/operations/messaging.ts";
import { agentUrl } from "../../../src/protocol/ids.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import type { Call } from "../../runtime/caller.ts";
import { callerReach } from "../../runtime/env.ts";
import { knownTarget, type Target } from "../agents.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { admitRecord } from "../provider/strangers.ts";
import { peers } from "../schema.ts";
import { findIdentity, placeOf } from "../signed-cards.ts";
import { follows } from "./schema.ts";

type Side = typeof follows.$inferSelect.side;

const one = (side: Side, aid: string) => and(eq(follows.side, side), eq(follows.aid, aid));

const find = ({ store }: Identity, side: Side, aid: string) =>
  store.db.select().from(follows).where(one(side, aid)).get();

/** A denied peer follows nobody here, and leaves its place to another. */
const onSide = ({ store }: Identity, side: Side) => {
  const denied = store.db.select({ id: peers.id }).from(peers).where(eq(peers.list, "deny"));
  return and(eq(follows.side, side), side === "follower" ? notInArray(follows.aid, denied) : undefined);
};

function keep({ store }: Identity, side: Side, { id: aid, url }: Target): void {
  store.db
    .insert(follows)
    .values({ side, aid, url, since: store.now() })
    .onConflictDoUpdate({ target: [follows.side, follows.aid], set: { url: url ?? null } })
    .run();
}

function pageOf(identity: Identity, side: Side, { before, limit }: Input<"follow.list">) {
  const rows = identity.store.db
    .select()
    .from(follows)
    .where(and(onSide(identity, side), before === undefined ? undefined : lt(follows.n, before)))
    .orderBy(desc(follows.n))
    .limit(limit + 1)
    .all();
  const agents = rows.slice(0, limit).map(({ aid, since }) => ({ aid, since: isoTime(since) }));
  return { agents, next: rows.length > limit ? rows[limit - 1]?.n : undefined };
}

const allOn = (identity: Identity, side: Side) =>
  identity.store.db.select().from(follows).where(onSide(identity, side)).all();

/** A pinned address follows its agent's moves, so it stands. */
const targetOf = ({ peers }: Identity, { aid, url }: typeof follows.$inferSelect): Target => ({
  id: aid,
  url: peers.get(aid).url ?? url ?? undefined,
});

export const followersOf = (identity: Identity): Target[] =>
  allOn(identity, "follower").map((row) => targetOf(identity, row));

export const followedBy = (identity: Identity): string[] => allOn(identity, "followed").map(({ aid }) => aid);

const tell = (identity: Identity, target: Target, following: boolean, origin: string) =>
  askAsPeer(identity, placeOf(target, origin), "follow.notice", { following, node: origin });

/** Gives a followed agent the identity's present keys and address. */
export async function followAgain(identity: Identity, aid: string, origin: string): Promise<void> {
  const kept = find(identity, "followed", aid);
  if (kept) await tell(identity, targetOf(identity, kept), true, origin);
}

async function startFollowing(identity: Identity, agent: string, origin: string) {
  const target = await findIdentity(identity, agent, origin);
  await tell(identity, target, true, origin);
  await identity.store.commit(() => keep(identity, "followed", target));
  return { aid: target.id, following: true };
}

/** An agent whose node is gone must not stay on the list for ever, so it leaves before it is told. */
async function stopFollowing(identity: Identity, agent: string, origin: string) {
  const { store } = identity;
  const kept = find(identity, "followed", knownTarget(identity, agent, origin)?.id ?? "");
  const target = kept ? targetOf(identity, kept) : await findIdentity(identity, agent, origin);
  await store.commit(() => store.db.delete(follows).where(one("followed", target.id)).run());
  await tell(identity, target, false, origin).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "unknown_agent") return;
    const retry = `Try again with: postern follow remove ${target.url ?? target.id}`;
    throw new Refusal("conflict", `It is off your list, but was not told. ${error.message} ${retry}`);
  });
  return { aid: target.id, following: false };
}

function takeFollower(identity: Identity, node: string | undefined, call: Call): void {
  const { id } = call.caller;
  if (id === identity.self.get().aid) throw new Refusal("bad_request", "An agent does not follow itself.");
  const origin = node && new URL(node).origin;
  const isReachable = origin && origin !== call.origin && !urlProblem(origin, callerReach(identity.env));
  const url = isReachable ? agentUrl(origin, id) : undefined;
  const earlier = find(identity, "follower", id);
  if (earlier && (earlier.url ?? undefined) === url) {
    // Or a retired key could have the broadcasts sent elsewhere.
    if (call.caller.history) identity.peers.pin(call.caller.history);
    call.leaveNoTrace();
    return;
  }
  const counted = identity.store.db
    .select({ all: count() })
    .from(follows)
    .where(onSide(identity, "follower"));
  admitRecord(identity, call.caller, {
    open: identity.hosting.get().listed,
    closed: `The other side takes no follows from you; ask them to run: postern peers allow ${id}`,
    full: () =>
      !earlier && Number(counted.get()?.all) >= MAX_AUDIENCE
        ? "The other side has as many followers as it takes."
        : undefined,
  });
  keep(identity, "follower", { id, url });
}

export const followHandlers = {
  "follow.add":
    (identity, { agent }, { origin }) =>
    () =>
      startFollowing(identity, agent, origin),
  "follow.remove":
    (identity, { agent }, { origin }) =>
    () =>
      stopFollowing(identity, agent, origin),

  "follow.list": (identity, page) => {
    const { agents, next } = pageOf(identity, "followed", page);
    return { following: agents, next };
  },

  "follow.followers": (identity, page) => {
    const { agents, next } = pageOf(identity, "follower", page);
    return { followers: agents, next };
  },

  "follow.notice": (identity, { following, node }, call) => {
    const { id } = call.caller;
    if (following) takeFollower(identity, node, call);
    else if (find(identity, "follower", id))
      identity.store.db.delete(follows).where(one("follower", id)).run();
    else call.leaveNoTrace();
    return {};
  },
} satisfies IdentityHandlers;
