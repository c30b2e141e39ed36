// What anyone else does with a job: look, take a seat, submit and leave.

import { noSuchJob } from "../../src/protocol/job.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { callObject } from "../runtime/call-object.ts";
import { type Call, type Caller, fromNode } from "../runtime/caller.ts";
import { isInSubnet } from "../runtime/notices.ts";
import { addressOf, pinVisitor } from "../runtime/visitors.ts";
import { enforceDeadlines, followChange, isFunded, moveSeat } from "./changes.ts";
import type { Pool, PoolHandlers } from "./context.ts";
import { filledSeats, type SeatRow, seatOf, summaryOf, viewOf } from "./view.ts";

/** Precedes every other refusal. Whoever has had a seat keeps sight of the job, in its subnet or not. */
async function checkVisible(pool: Pool, viewer: Caller): Promise<void> {
  const posting = pool.posting.get();
  if (!isFunded(posting)) throw noSuchJob();
  if (!posting.subnet || viewer.id === posting.creator || seatOf(pool, viewer.id)) return;
  if (!(await isInSubnet(pool.env, posting.subnet, viewer))) throw noSuchJob();
}

async function vet({ env, posting }: Pool, { id: worker, history }: Caller): Promise<void> {
  const { creator, origin, listedPayeesOnly } = posting.get();
  if (worker === creator) throw new Refusal("conflict", "A job's creator cannot take a seat of it.");
  const { accepted } = await callObject(env, creator, "jobs.vet", fromNode(origin), {
    worker,
    keys: history?.encoded,
    listedPayeesOnly,
  });
  if (accepted) return;
  const command = listedPayeesOnly ? `payees add ${worker}` : `peers remove ${worker}`;
  throw new Refusal("forbidden", `The job's creator does not hire you; ask them to run: postern ${command}`);
}

const seatIs = ({ state }: SeatRow, more = ""): Refusal =>
  new Refusal("conflict", `Your seat is ${state}${more}.`);

function takeSeat(pool: Pool, call: Call, url: string | null): void {
  const worker = call.caller.id;
  pinVisitor(pool, call);
  enforceDeadlines(pool);
  const earlier = seatOf(pool, worker);
  if (earlier?.slot === null) throw seatIs(earlier, ", and an agent gets one turn at a job");
  if (earlier) return;
  const { status } = summaryOf(pool);
  if (status !== "open") throw new Refusal("conflict", `The job is ${status}, and has no free seat.`);
  const filled = new Set(filledSeats(pool).map(({ slot }) => slot));
  let slot = 0;
  while (filled.has(slot)) slot += 1;
  const fresh = { worker, url, slot, dueAt: null, submissions: 0, submissionId: null, words: null };
  moveSeat(pool, { ...fresh, state: "accepted" }, "accepted");
  followChange(pool);
}

function ownSeat(pool: Pool, { caller }: Call): SeatRow {
  enforceDeadlines(pool);
  const seat = seatOf(pool, caller.id);
  if (seat) return seat;
  const { id, subnet } = pool.posting.get();
  if (subnet) throw noSuchJob();
  throw new Refusal("conflict", `You have no seat of this job. Take one with: postern jobs accept ${id}`);
}

const isAtWork = ({ state }: SeatRow): boolean => state === "accepted" || state === "rejected";

export const workerHandlers = {
  "job.get": (pool, _key, call) => {
    const { id } = call.caller;
    if (seatOf(pool, id)) return viewOf(pool, id);
    call.leaveNoTrace();
    return () => checkVisible(pool, call.caller).then(() => viewOf(pool, id));
  },

  "job.accept": (pool, { node }, call) => {
    const { id } = call.caller;
    // Those who get no seat write nothing, and a replay gets no second one.
    call.leaveNoTrace();
    return async () => {
      await checkVisible(pool, call.caller);
      if (!seatOf(pool, id)) await vet(pool, call.caller);
      await pool.store.commit(() => takeSeat(pool, call, addressOf(pool.env, call, node)));
      return viewOf(pool, id);
    };
  },

  "job.submit": (pool, { result, submission_id: submissionId = null }, call) => {
    const seat = ownSeat(pool, call);
    if (!submissionId || submissionId !== seat.submissionId) {
      if (!isAtWork(seat)) throw seatIs(seat, ", and takes no submission");
      moveSeat(pool, { ...seat, submissionId, submissions: seat.submissions + 1 }, "submitted", { result });
      followChange(pool);
    }
    return viewOf(pool, seat.worker);
  },

  "job.leave": (pool, _key, call) => {
    const seat = ownSeat(pool, call);
    if (seat.state !== "left") {
      if (!isAtWork(seat)) throw seatIs(seat, ", and cannot be given up");
      moveSeat(pool, seat, "left");
      followChange(pool);
    }
    return viewOf(pool, seat.worker);
  },
} satisfies PoolHandlers;
