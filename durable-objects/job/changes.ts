// Every change of a seat passes through here, and with it the holds, the deadlines and the index.

import { inDirectory } from "../../src/directory/database.ts";
import { writeEntries } from "../../src/directory/market.ts";
import { jobEntry } from "../../src/directory/market-entries.ts";
import { credits } from "../../src/protocol/authorization.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { JobStatus, SeatState } from "../../src/protocol/job.ts";
import { unlessUnknownAgent } from "../../src/protocol/refusal.ts";
import { DAY_MS, MINUTE_MS } from "../../src/protocol/time.ts";
import { callObject } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import type { Settle } from "../runtime/outbox.ts";
import { changePosting, type Pool, type PoolJobs, type Posting } from "./context.ts";
import { queueHoldEnding } from "./rewards.ts";
import { seats } from "./schema.ts";
import { deadlineOf, filledSeats, placeOf, type SeatRow, summaryOf, type Words, wordsOf } from "./view.ts";

/** A job whose holds are not all placed by then was cut off, and gives them back. */
const FUNDING_MS = MINUTE_MS;
const WORDS_KEPT_MS = 30 * DAY_MS;

export function tellSubnet({ posting, outbox }: Pool, type: string, more: Record<string, string> = {}): void {
  const { id: job, creator, subnet: id } = posting.get();
  if (!id) return;
  const input = { id, type, event: `msg_${randomId()}`, data: { job, creator, ...more } };
  outbox.add(`notify:${id}`, "notify", { operation: "subnet.event", input });
}

function endJob(pool: Pool, status: JobStatus): void {
  const posting = pool.posting.get();
  changePosting(pool, { endedAt: pool.store.now() });
  if (isFunded(posting)) tellSubnet(pool, `job.${status}`);
  for (const id of posting.scoped ?? [])
    pool.outbox.add(`notify:${id}`, "notify", {
      operation: "subnet.dissolve",
      input: { id, ended: posting.id },
    });
}

function dueIn(posting: Posting, state: SeatState, now: number): number | null {
  if (state === "accepted") return Math.min(now + posting.work_ms, deadlineOf(posting));
  if (state === "rejected") return now + posting.work_ms;
  return state === "submitted" ? now + posting.review_ms : null;
}

/** What the creator's side says in the seat's task. */
function textFor({ title, description, reward }: Posting, state: SeatState, { notes }: Words): string {
  const paid = reward > 0 ? `, for ${credits(reward)}` : "";
  const lines: Partial<Record<SeatState, (string | undefined)[]>> = {
    accepted: [title, description],
    rejected: ["The submission was rejected; submit again.", notes],
    approved: [`The submission was approved${paid}.`, notes],
  };
  return (lines[state] ?? []).filter(Boolean).join("\n\n");
}

export function moveSeat(pool: Pool, seat: SeatRow, state: SeatState, said?: Words): void {
  const { store, outbox, vault } = pool;
  const posting = pool.posting.get();
  const { worker, url, submissions } = seat;
  const place = placeOf(pool, worker);
  const dueAt = dueIn(posting, state, store.now());
  const row = {
    ...seat,
    state,
    dueAt,
    slot: dueAt === null && state !== "approved" ? null : seat.slot,
    words: said ? vault.sealText(place, { result: wordsOf(pool, seat).result, ...said }) : seat.words,
  };
  store.db.insert(seats).values(row).onConflictDoUpdate({ target: seats.worker, set: row }).run();
  if (state === "approved" && seat.slot !== null) queueHoldEnding(pool, seat.slot, worker);
  const text = vault.sealText(place, textFor(posting, state, said ?? {}));
  outbox.add(`tell:${worker}`, "tell", { id: posting.id, worker, url, state, submissions, text });
  tellSubnet(pool, `seat.${state}`, { worker });
}

function intakeEndsAt(posting: Posting): number[] {
  if (posting.intake === "funding") return [posting.createdAt + FUNDING_MS];
  return posting.intake === "open" ? [deadlineOf(posting)] : [];
}

export const queueIndexing = ({ outbox, store }: Pool): void =>
  outbox.schedule("index", "index", {}, store.now());

/** Ends each commit that changed something. */
export function followChange(pool: Pool): void {
  const { store, outbox } = pool;
  const [posting, filled] = [pool.posting.get(), filledSeats(pool)];
  const intakeEnds = intakeEndsAt(posting);
  if (intakeEnds.length === 0) {
    for (const slot of posting.holds.keys())
      if (!filled.some((seat) => seat.slot === slot)) queueHoldEnding(pool, slot);
  }
  queueIndexing(pool);
  const { status } = summaryOf(pool);
  const goesOn = posting.intake === "funding" || status === "open" || status === "taken";
  if (!goesOn) endJob(pool, status);
  const times = goesOn
    ? [...intakeEnds, ...filled.flatMap(({ dueAt }) => dueAt ?? [])]
    : [store.now() + WORDS_KEPT_MS];
  outbox.schedule("due", "due", {}, Math.min(...times));
}

/** Also precedes each request, so that a late alarm lets nobody past a deadline. Says whether any had passed. */
export function enforceDeadlines(pool: Pool): boolean {
  const [posting, now] = [pool.posting.get(), pool.store.now()];
  if (posting.endedAt) return false;
  const closes = intakeEndsAt(posting).some((at) => at <= now);
  if (closes) changePosting(pool, { intake: posting.intake === "open" ? "expired" : "unfunded" });
  const overdue = filledSeats(pool).filter(({ dueAt }) => dueAt !== null && dueAt <= now);
  for (const seat of overdue) {
    if (seat.state === "submitted")
      moveSeat(pool, seat, "approved", { notes: "Nobody reviewed it in time." });
    else moveSeat(pool, seat, "lapsed");
  }
  if (!closes && overdue.length === 0) return false;
  followChange(pool);
  return true;
}

export const meetDeadline =
  (pool: Pool): Settle =>
  () => {
    const { endedAt } = pool.posting.get();
    if (!endedAt) return void (enforceDeadlines(pool) || followChange(pool));
    // The job may have ended while an earlier deadline was being met.
    if (pool.store.now() >= endedAt + WORDS_KEPT_MS) pool.store.db.update(seats).set({ words: null }).run();
  };

export const isFunded = ({ intake }: Posting): boolean => intake !== "funding" && intake !== "unfunded";

/** Sends the entry as it stands now, so one attempt covers every change before it. */
export async function indexJob(pool: Pool): Promise<Settle> {
  if (isFunded(pool.posting.get()))
    await inDirectory(pool.env, (db) => writeEntries(db, [jobEntry(summaryOf(pool))]));
  return () => {};
}

export async function tellCreator(pool: Pool, change: PoolJobs["tell"]): Promise<Settle> {
  const { creator, origin } = pool.posting.get();
  const text = pool.vault.openText<string>(placeOf(pool, change.worker), change.text);
  // A seat needs no task to be paid, so it outlives a creator that has left.
  await callObject(pool.env, creator, "jobs.changed", fromNode(origin), { ...change, text }).catch(
    unlessUnknownAgent,
  );
  return () => {};
}
