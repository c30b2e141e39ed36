import { eq, isNotNull } from "drizzle-orm";
import { deriveTaskId } from "../../src/protocol/ids.ts";
import type { Job, JobStatus, JobSummary, Reward, Seat } from "../../src/protocol/job.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { ledgerIdOf } from "../runtime/ledger-id.ts";
import type { Pool, Posting } from "./context.ts";
import { seats } from "./schema.ts";

export type SeatRow = typeof seats.$inferSelect;
export type Words = Pick<Seat, "result" | "notes">;

export const deadlineOf = ({ createdAt, deadline_ms }: Posting): number => createdAt + deadline_ms;

export const seatOf = ({ store }: Pool, worker: string): SeatRow | undefined =>
  store.db.select().from(seats).where(eq(seats.worker, worker)).get();

/** The seats that are live or approved. */
export const filledSeats = ({ store }: Pool): SeatRow[] =>
  store.db.select().from(seats).where(isNotNull(seats.slot)).all();

export const placeOf = ({ posting }: Pool, worker: string): string => `${posting.get().id}:${worker}`;

export const wordsOf = (pool: Pool, { worker, words }: SeatRow): Words =>
  words ? pool.vault.openText(placeOf(pool, worker), words) : {};

function statusOf({ intake, seats: count }: Posting, filled: SeatRow[]): JobStatus {
  if (intake === "open" && filled.length < count) return "open";
  if (filled.some(({ state }) => state !== "approved")) return "taken";
  if (filled.length > 0) return "completed";
  return intake === "expired" ? "expired" : "canceled";
}

export function summaryOf(pool: Pool): JobSummary {
  const [posting, filled] = [pool.posting.get(), filledSeats(pool)];
  const { id, creator, title, tags, reward, subnet } = posting;
  return {
    id,
    creator,
    title,
    tags,
    status: statusOf(posting, filled),
    reward,
    seats: posting.seats,
    free_seats: posting.intake === "open" ? posting.seats - filled.length : 0,
    listed_payees_only: posting.listedPayeesOnly,
    subnet,
    created_at: isoTime(posting.createdAt),
    deadline: isoTime(deadlineOf(posting)),
  };
}

function rewardOf({ posting, env }: Pool, worker: string): Reward | undefined {
  const { paid, creator: payer, reward: amount } = posting.get();
  const id = paid?.[worker];
  return id ? { id, payer, amount, ledger: ledgerIdOf(env) } : undefined;
}

/** The job as `viewer` may see it. */
export function viewOf(pool: Pool, viewer: string): Job {
  const { id, creator, description, work_ms, review_ms } = pool.posting.get();
  const shown =
    viewer === creator ? pool.store.db.select().from(seats).all() : [seatOf(pool, viewer) ?? []].flat();
  const participants = shown.map((row) => ({
    worker: row.worker,
    state: row.state,
    task: deriveTaskId(creator, row.worker, id),
    due_at: row.dueAt === null ? undefined : isoTime(row.dueAt),
    submissions: row.submissions,
    reward: rewardOf(pool, row.worker),
    ...wordsOf(pool, row),
  }));
  return { ...summaryOf(pool), description, work_ms, review_ms, participants };
}
