// One step of following a hub: one request and at most twenty D1 statements, well inside the free plan's limits.
import { absorbPage, countCards, dropSome } from "../../src/directory/absorb.ts";
import { inDirectory } from "../../src/directory/database.ts";
import { NoAnswer } from "../../src/outbound/link.ts";
import { fetchCardAsFeed, fetchFeed } from "../../src/outbound/remote-feed.ts";
import { clip } from "../../src/protocol/listing.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../src/protocol/time.ts";
import { urlProblem } from "../../src/protocol/url-guard.ts";
import { callerReach, operatorReach } from "../runtime/env.ts";
import { logFault } from "../runtime/log.ts";
import { backoffMs } from "../runtime/outbox.ts";
import type { Hub } from "./context.ts";
import type { hubs, Progress } from "./schema.ts";

export type Followed = typeof hubs.$inferSelect;

/** What to store once the step is done. */
export type Step = Pick<Followed, "dueAt" | "progress"> & { movedTo?: string };

const PULL_EVERY_MS = { node: 5 * MINUTE_MS, agent: HOUR_MS };
const HEAL_EVERY_MS = DAY_MS;
/** Two origins that name each other must not keep the node busy. */
const MOVE_AT_MOST_EVERY_MS = DAY_MS;

/** These bound what an endless feed can cost. */
const MAX_CARDS = 100_000;
const MAX_PAGES_IN_A_ROW = 5000;

export const fromTheStart = (now: number, earlier?: Progress): Progress => ({
  cursor: 0,
  startedAt: now,
  pages: 0,
  changed: true,
  cards: earlier?.cards ?? 0,
  skipped: 0,
  pulledAt: earlier?.pulledAt,
  movedAt: earlier?.movedAt,
  failures: 0,
});

async function pullPage({ env, store }: Hub, { url, kind, progress: stored }: Followed): Promise<Step> {
  const now = store.now();
  const heals = kind === "agent" || (stored.pages === 0 && now - stored.startedAt >= HEAL_EVERY_MS);
  const progress = heals ? fromTheStart(now, stored) : stored;
  const { cursor } = progress;
  const reach = operatorReach(env);
  const page = await (kind === "node" ? fetchFeed(url, cursor, reach) : fetchCardAsFeed(url, reach));
  const { movedTo } = page;
  // The hub chose this address, not the admin.
  if (
    movedTo &&
    now - (progress.movedAt ?? 0) >= MOVE_AT_MOST_EVERY_MS &&
    !urlProblem(movedTo, callerReach(env))
  )
    return { dueAt: now, progress: { ...fromTheStart(now), movedAt: now }, movedTo };
  const pages = progress.pages + 1;
  if (cursor > 0 && page.epoch !== progress.epoch)
    return { dueAt: now, progress: { ...fromTheStart(now, progress), pages } };

  return inDirectory(env, async (db) => {
    const { added, removed, problems } = await absorbPage(db, { ...page, source: url, after: cursor });
    const changed = progress.changed || added + removed > 0;
    const next: Progress = {
      cursor: page.entries.at(-1)?.seq ?? cursor,
      epoch: page.epoch,
      startedAt: progress.startedAt,
      pages,
      changed,
      cards: progress.cards + added - removed,
      skipped: progress.skipped + problems.length,
      skippedBecause: problems.length > 0 ? clip(String(problems.at(-1)), 400) : progress.skippedBecause,
      pulledAt: progress.pulledAt,
      movedAt: progress.movedAt,
      failures: 0,
    };
    if (page.more) return { dueAt: now, progress: next };
    // Counted afresh, since another hub may have taken over some of them.
    const cards = changed ? await countCards(db, url) : next.cards;
    return {
      dueAt: now + PULL_EVERY_MS[kind],
      progress: { ...next, cards, pages: 0, changed: false, pulledAt: now },
    };
  });
}

/** A hub that fails keeps its cards, and is tried again later. */
function failed({ store }: Hub, { url, progress }: Followed, error: unknown): Step {
  const expected = error instanceof Refusal || error instanceof NoAnswer;
  if (!expected) logFault("pull_failed", error, { hub: url });
  const failures = progress.failures + 1;
  const reason = expected
    ? clip(error.message, 400)
    : "The cards could not be stored; the node's log has the cause.";
  return { dueAt: store.now() + backoffMs(failures), progress: { ...progress, failures, error: reason } };
}

function overLimit(now: number, progress: Progress): Step {
  const error = `It has more than ${MAX_CARDS} cards or ${MAX_PAGES_IN_A_ROW} pages, so the rest is not read.`;
  return { dueAt: now + DAY_MS, progress: { ...progress, pages: 0, error } };
}

/** Undefined once a removed hub has no cards left. */
export async function stepFor(hub: Hub, followed: Followed): Promise<Step | undefined> {
  const now = hub.store.now();
  try {
    if (followed.removed) {
      const more = await inDirectory(hub.env, (db) => dropSome(db, followed.url));
      return more ? { dueAt: now, progress: followed.progress } : undefined;
    }
    const step = await pullPage(hub, followed);
    const { cards, pages } = step.progress;
    return cards > MAX_CARDS || pages >= MAX_PAGES_IN_A_ROW ? overLimit(now, step.progress) : step;
  } catch (error) {
    return failed(hub, followed, error);
  }
}
