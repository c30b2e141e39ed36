// What a job's creator does: post, review and cancel.
import {
  credits,
  holdIdOf,
  type PaymentError,
  type SignedAuthorization,
} from "../../src/protocol/authorization.ts";
import { type Job, type JobTerms, jobTerms, MAX_SEATS, noSuchJob } from "../../src/protocol/job.ts";
import { agreeOn } from "../../src/protocol/json.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { explainPaymentError } from "../../src/protocol/x402.ts";
import type { Call } from "../runtime/caller.ts";
import { placeHold } from "../runtime/holds.ts";
import { enforceDeadlines, followChange, moveSeat, queueIndexing, tellSubnet } from "./changes.ts";
import { changePosting, isPosted, type Pool, type PoolHandlers, savePosting } from "./context.ts";
import { filledSeats, seatOf, summaryOf, viewOf } from "./view.ts";

async function placeHolds({ env }: Pool, holds: SignedAuthorization[]): Promise<PaymentError | undefined> {
  for (const hold of holds) {
    const { error } = await placeHold(env, hold).catch(() => ({ error: "SETTLEMENT_FAILED" as const }));
    if (error) return error;
  }
  return undefined;
}

async function fund(pool: Pool, holds: SignedAuthorization[]) {
  const error = await placeHolds(pool, holds);
  const { intake, creator, reward, seats } = await pool.store.commit(() => {
    if (pool.posting.get().intake === "funding") changePosting(pool, { intake: error ? "unfunded" : "open" });
    if (pool.posting.get().intake === "open") tellSubnet(pool, "job.posted");
    followChange(pool);
    return pool.posting.get();
  });
  if (intake === "open") return viewOf(pool, creator);
  const why = explainPaymentError(error ?? "SETTLEMENT_FAILED", creator, reward * seats);
  throw new Refusal(
    "conflict",
    `The job was not posted, since ${credits(reward * seats)} could not be held. ${why}`,
  );
}

/** The answer to a retry, which changes nothing. */
function recall(pool: Pool, terms: JobTerms): Job {
  enforceDeadlines(pool);
  const posting = pool.posting.get();
  if (!agreeOn(jobTerms.keyof().options, terms, posting))
    throw new Refusal("conflict", `That posting id was used for ${posting.id}, which has other terms.`);
  if (posting.intake === "funding")
    throw new Refusal("unavailable", "The job's rewards are still being held; try again in a minute.");
  if (posting.intake === "unfunded")
    throw new Refusal(
      "conflict",
      "That posting failed, since its rewards could not be held. Use a fresh posting id.",
    );
  return viewOf(pool, posting.creator);
}

function checkCreator(pool: Pool, { caller }: Call): void {
  if (caller.id !== pool.posting.get().creator) {
    if (!seatOf(pool, caller.id)) throw noSuchJob();
    throw new Refusal(
      "forbidden",
      "Only the job's creator may do that. To give up a seat: postern jobs leave ID",
    );
  }
  enforceDeadlines(pool);
}

const unstartedSeats = (pool: Pool) => filledSeats(pool).filter(({ submissions }) => submissions === 0);

function cancel(pool: Pool): void {
  changePosting(pool, { intake: "canceled" });
  for (const seat of unstartedSeats(pool)) moveSeat(pool, seat, "canceled");
  followChange(pool);
}

export const creatorHandlers = {
  "job.post": (pool, { terms, holds, ...posting }, { origin }) => {
    if (isPosted(pool)) return recall(pool, terms);
    savePosting(pool, {
      ...terms,
      ...posting,
      origin,
      createdAt: pool.store.now(),
      holds: holds.map(({ authorization }) => holdIdOf(authorization)),
      intake: "funding",
    });
    followChange(pool);
    return () => fund(pool, holds);
  },

  "job.recall": (pool, { terms }) => recall(pool, terms),

  "job.attach": (pool, { subnet, owner }) => {
    const { creator, endedAt, scoped = [] } = pool.posting.get();
    if (owner !== creator) throw noSuchJob();
    if (endedAt) throw new Refusal("conflict", "The job has ended.");
    if (scoped.length >= MAX_SEATS)
      throw new Refusal("conflict", `The job has ${MAX_SEATS} subnets already.`);
    changePosting(pool, { scoped: [...new Set([...scoped, subnet])] });
    return {};
  },

  "job.relist": (pool) => {
    queueIndexing(pool);
    return {};
  },

  // What was submitted goes on, and is approved when its review time is up.
  "job.abandon": (pool) => {
    enforceDeadlines(pool);
    if (!pool.posting.get().endedAt) cancel(pool);
    return {};
  },

  "job.review": (pool, { id, approve, notes, worker, submission }, call) => {
    checkCreator(pool, call);
    const named = filledSeats(pool).filter(
      (seat) =>
        seat.worker === (worker ?? seat.worker) && seat.submissions === (submission ?? seat.submissions),
    );
    const [seat, another] = named.filter(({ state }) => state === "submitted");
    if (another) {
      const command = `postern jobs review ${id} --${approve ? "approve" : "reject"} --worker ${another.worker}`;
      throw new Refusal("conflict", `Several submissions wait. Name one: ${command}`);
    }
    if (seat) {
      moveSeat(pool, seat, approve ? "approved" : "rejected", { notes });
      followChange(pool);
    } else if (!approve || named.length === 0 || named.some(({ state }) => state !== "approved")) {
      throw new Refusal(
        "conflict",
        `No such submission waits for review. See the seats: postern jobs get ${id}`,
      );
    }
    return viewOf(pool, call.caller.id);
  },

  "job.cancel": (pool, { id }, call) => {
    checkCreator(pool, call);
    const { status } = summaryOf(pool);
    if (status === "open" || unstartedSeats(pool).length > 0) cancel(pool);
    else if (pool.posting.get().intake !== "canceled") {
      const why = `Work that was submitted cannot be canceled. Review it: postern jobs review ${id} --approve`;
      throw new Refusal("conflict", status === "taken" ? why : `The job is ${status} already.`);
    }
    return viewOf(pool, call.caller.id);
  },
} satisfies PoolHandlers;
