// What the directory follows, and whom it calls official.
import { and, asc, eq, inArray, sql } from "drizzle-orm";
import { POINTS, setSignal } from "../../src/directory/cards.ts";
import { inDirectory } from "../../src/directory/database.ts";
import { requireRemoteCard } from "../../src/outbound/remote-card.ts";
import { fetchFeed } from "../../src/outbound/remote-feed.ts";
import { AID_PATTERN } from "../../src/protocol/ids.ts";
import { baseUrl, listingId } from "../../src/protocol/listing.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { urlProblem } from "../../src/protocol/url-guard.ts";
import { operatorReach } from "../runtime/env.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Hub, HubHandlers, HubJobs } from "./context.ts";
import { type Followed, fromTheStart } from "./pull.ts";
import { hubs, officials } from "./schema.ts";
import { officialIds, planUpkeep, reindexing, startReindex } from "./upkeep.ts";

const MAX_HUBS = 1000;

const isFollowed = eq(hubs.removed, false);
const nextRound = sql`${hubs.round} + 1`;

const shown = ({ store }: Hub, { url, kind, dueAt, progress }: Followed) => ({
  url,
  kind,
  cards: progress.cards,
  pulling: dueAt <= store.now(),
  pulled_at: progress.pulledAt ? isoTime(progress.pulledAt) : undefined,
  error: progress.error,
  skipped: progress.skipped,
  skipped_because: progress.skippedBecause,
});

/** A bare origin is a node if it serves a feed. Anything else must have a card. */
async function identify(hub: Hub, url: URL): Promise<Pick<Followed, "url" | "kind">> {
  const reach = operatorReach(hub.env);
  const isNode =
    url.pathname === "/" &&
    (await fetchFeed(url.origin, Number.MAX_SAFE_INTEGER, reach).then(
      () => true,
      () => false,
    ));
  if (isNode) return { url: url.origin, kind: "node" };
  const { identity } = await requireRemoteCard(url.href, reach);
  if (identity && url.pathname === "/")
    throw new Refusal("unavailable", `${url.origin} is a Postern node, but its directory did not answer.`);
  return { url: baseUrl(url), kind: "agent" };
}

function follow(hub: Hub, found: Pick<Followed, "url" | "kind">) {
  const { db } = hub.store;
  const known = db.select({ url: hubs.url }).from(hubs).all();
  if (known.length >= MAX_HUBS && !known.some(({ url }) => url === found.url))
    throw new Refusal(
      "conflict",
      `A node follows ${MAX_HUBS} hubs at most. Drop one with: postern hubs remove URL`,
    );
  const now = hub.store.now();
  const fresh = { ...found, removed: false, dueAt: now, progress: fromTheStart(now) };
  const followed = db
    .insert(hubs)
    .values({ ...fresh, round: 0 })
    .onConflictDoUpdate({ target: hubs.url, set: { ...fresh, round: nextRound } })
    .returning()
    .get();
  planUpkeep(hub);
  return shown(hub, followed);
}

export async function markOfficial(hub: Hub, { id }: HubJobs["mark"]): Promise<Settle> {
  const official = hub.store.db.select().from(officials).where(eq(officials.id, id)).get();
  await inDirectory(hub.env, (db) => setSignal(db, "official", [id], official ? POINTS.official : 0));
  return () => {};
}

export const hubsHandlers = {
  "hubs.add": (hub, { url }, { origin }) => {
    const problem = urlProblem(url, operatorReach(hub.env));
    if (problem) throw new Refusal("bad_request", `The hub's URL ${problem}.`);
    if (new URL(url).origin === origin)
      throw new Refusal(
        "bad_request",
        "That is this node. List one of its identities with: postern id publish",
      );
    return async () => {
      const found = await identify(hub, new URL(url));
      return hub.store.commit(() => follow(hub, found));
    };
  },

  "hubs.list": (hub) => {
    const followed = hub.store.db.select().from(hubs).where(isFollowed).orderBy(asc(hubs.url)).all();
    return {
      hubs: followed.map((row) => shown(hub, row)),
      official: officialIds(hub),
      reindexing: reindexing(hub) !== undefined,
    };
  },

  "hubs.remove": (hub, { url: given }) => {
    const url = URL.parse(given);
    const spellings = url ? [baseUrl(url), ...(url.pathname === "/" ? [url.origin] : [])] : [];
    const [removed] = hub.store.db
      .update(hubs)
      .set({ removed: true, round: nextRound, dueAt: 0 })
      .where(and(isFollowed, inArray(hubs.url, spellings)))
      .returning()
      .all();
    if (!removed)
      throw new Refusal("not_found", `This node does not follow ${given}. See: postern hubs list`);
    planUpkeep(hub);
    return { url: removed.url, removed: true };
  },

  "hubs.official": ({ store, outbox }, { agent, official }) => {
    const id = listingId(agent);
    if (!AID_PATTERN.test(id) && !/^https?:/.test(id))
      throw new Refusal("bad_request", `"${agent}" is not an AID or an agent's URL.`);
    if (official) store.db.insert(officials).values({ id }).onConflictDoNothing().run();
    else store.db.delete(officials).where(eq(officials.id, id)).run();
    outbox.add("officials", "mark", { id });
    return { agent: id, official };
  },

  "directory.reindex": (hub, _input, { origin }) => {
    startReindex(hub, origin);
    return {};
  },
} satisfies HubHandlers;
