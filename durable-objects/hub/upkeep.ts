// The Hub's work on the directory. It is one lane, and each step has an alarm to itself, and with that its
// own allowance of requests and D1 queries.
import { and, asc, eq, gt, ne } from "drizzle-orm";
import { POINTS, setSignal } from "../../src/directory/cards.ts";
import { emptyDirectory, inDirectory } from "../../src/directory/database.ts";
import { unlessUnknownAgent } from "../../src/protocol/refusal.ts";
import { callObject } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Hub } from "./context.ts";
import { type Followed, fromTheStart, type Step, stepFor } from "./pull.ts";
import { hubs, identities, officials } from "./schema.ts";

const LANE = "upkeep";
const REINDEX = "reindex";
const RELISTED_AT_ONCE = 25;

interface Reindex {
  origin: string;
  startedAt: number;
  /** The last identity asked for its card; absent until the index has been emptied. */
  after?: string;
}

export const reindexing = ({ store }: Hub): Reindex | undefined =>
  store.read<{ under_way?: Reindex }>(REINDEX)?.under_way;

const mostDue = ({ store }: Hub) => store.db.select().from(hubs).orderBy(asc(hubs.dueAt)).limit(1).get();

export const officialIds = ({ store }: Hub): string[] =>
  store.db
    .select()
    .from(officials)
    .all()
    .map(({ id }) => id);

export function planUpkeep(hub: Hub): void {
  const dueAt = reindexing(hub) ? 0 : mostDue(hub)?.dueAt;
  if (dueAt === undefined) hub.outbox.clear(LANE);
  else hub.outbox.schedule(LANE, "upkeep", {}, Math.max(dueAt, hub.store.now() + 1));
}

export function startReindex(hub: Hub, origin: string): void {
  hub.store.write(REINDEX, { under_way: { origin, startedAt: hub.store.now() } });
  planUpkeep(hub);
}

export const identitiesAfter = ({ store }: Hub, after: string, limit: number): string[] =>
  store.db
    .select()
    .from(identities)
    .where(and(gt(identities.aid, after), ne(identities.status, "removed")))
    .orderBy(asc(identities.aid))
    .limit(limit)
    .all()
    .map(({ aid }) => aid);

/** Resolves to the last identity asked, or to undefined when there are no more. */
async function reindexSome(hub: Hub, { origin, after }: Reindex): Promise<string | undefined> {
  if (after === undefined) {
    await emptyDirectory(hub.env);
    await inDirectory(hub.env, (db) => setSignal(db, "official", officialIds(hub), POINTS.official));
    return "";
  }
  const next = identitiesAfter(hub, after, RELISTED_AT_ONCE);
  await Promise.all(
    next.map((aid) =>
      callObject(hub.env, aid, "identity.relist", fromNode(origin), {}).catch(unlessUnknownAgent),
    ),
  );
  return next.at(-1);
}

async function reindexStep(hub: Hub, reindex: Reindex): Promise<() => void> {
  const { store } = hub;
  const after = await reindexSome(hub, reindex);
  return () => {
    if (reindexing(hub)?.startedAt !== reindex.startedAt) return;
    store.write(REINDEX, after === undefined ? {} : { under_way: { ...reindex, after } });
    if (after === "")
      store.db
        .update(hubs)
        .set({ dueAt: store.now(), progress: fromTheStart(store.now()) })
        .run();
  };
}

/** Does nothing if the admin has changed the hub meanwhile. */
function recordStep({ store: { db } }: Hub, { url, kind, round }: Followed, step: Step | undefined): void {
  const unchanged = and(eq(hubs.url, url), eq(hubs.round, round));
  if (!step) return void db.delete(hubs).where(unchanged).run();
  const { movedTo, ...next } = step;
  const change = movedTo ? { removed: true, dueAt: 0 } : next;
  if (!db.update(hubs).set(change).where(unchanged).returning().get() || !movedTo) return;
  db.insert(hubs)
    .values({ ...next, url: movedTo, kind, round: 0, removed: false })
    .onConflictDoNothing()
    .run();
}

async function pullStep(hub: Hub): Promise<() => void> {
  const followed = mostDue(hub);
  if (!followed || followed.dueAt > hub.store.now()) return () => {};
  const step = await stepFor(hub, followed);
  return () => recordStep(hub, followed, step);
}

export async function keepUp(hub: Hub): Promise<Settle> {
  const reindex = reindexing(hub);
  const record = await (reindex ? reindexStep(hub, reindex) : pullStep(hub));
  return () => {
    record();
    planUpkeep(hub);
  };
}
