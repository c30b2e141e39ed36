// The identity looks for jobs and works on them, on its own node or another.

import { and, desc, lt, ne } from "drizzle-orm";
import { findJobs } from "../../../src/directory/market.ts";
import type { Input } from "../../../src/operations/index.ts";
import { deriveTaskId } from "../../../src/protocol/ids.ts";
import { type Job, jobSummary } from "../../../src/protocol/job.ts";
import { Refusal, unlessAbsent } from "../../../src/protocol/refusal.ts";
import type { Call } from "../../runtime/caller.ts";
import { readDirectory } from "../../runtime/directory.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { nodeAt, rememberLedger } from "../payments/ledgers.ts";
import { engage, engagementIn, forgetIfRefused } from "./engagements.ts";
import { engagements } from "./schema.ts";
import { showSubmission } from "./seat-tasks.ts";
import { passOn } from "./subnets.ts";

type Located = Input<"jobs.get">;

/** A job that the identity is engaged in stays where it was, whatever another node may claim. */
function whereIs(identity: Identity, { id, at }: Located, call: Call) {
  const known = engagementIn(identity, id);
  return {
    origin: known ? (known.origin ?? undefined) : nodeAt(identity, at, call.origin),
    ownOrigin: call.origin,
  };
}

const getJob = (identity: Identity, job: Located, call: Call): Promise<Job> =>
  askAsPeer(identity, whereIs(identity, job, call), "job.get", { id: job.id });

/** The task may arrive before the answer does, so the door is opened for it first. */
async function accept(identity: Identity, located: Located, call: Call): Promise<Job> {
  const { store, self, peers } = identity;
  const { id } = located;
  const where = whereIs(identity, located, call);
  const { creator, reward } = await getJob(identity, located, call);
  if (peers.get(creator).list === "deny")
    throw new Refusal("forbidden", `This identity denies the job's creator: postern peers remove ${creator}`);
  const row = {
    id,
    role: "worker",
    origin: where.origin,
    task: deriveTaskId(creator, self.get().aid, id),
  } as const;
  const isNew = await store.commit(() => {
    // That is where the reward is paid, and a retired key must not spend it.
    if (reward > 0 && where.origin) rememberLedger(identity, where.origin);
    return engage(identity, row);
  });
  return askAsPeer(identity, where, "job.accept", { id, node: call.origin }).catch(
    forgetIfRefused(identity, id, isNew),
  );
}

export const workingHandlers = {
  "jobs.list": (identity, { at, subnet, ...query }, call) => {
    if (subnet) return passOn("subnet.jobs")(identity, { ...query, id: subnet, at }, call);
    const origin = nodeAt(identity, at, call.origin);
    return () =>
      origin
        ? askAsPeer(identity, { origin }, "directory.jobs", query)
        : readDirectory(identity.env, (db) => findJobs(db, query));
  },

  "jobs.mine": (identity, { limit, before }, call) => {
    const rows = identity.store.db
      .select()
      .from(engagements)
      .where(and(ne(engagements.role, "owner"), before === undefined ? undefined : lt(engagements.n, before)))
      .orderBy(desc(engagements.n))
      .limit(limit + 1)
      .all();
    return async () => {
      const page = rows.slice(0, limit);
      const found = await Promise.allSettled(
        page.map((row) => getJob(identity, row, call).catch(unlessAbsent)),
      );
      return {
        jobs: found.flatMap((job) =>
          job.status === "fulfilled" && job.value ? jobSummary.parse(job.value) : [],
        ),
        unavailable: page.filter((_, index) => found[index]?.status === "rejected").map(({ id }) => id),
        next: rows.length > limit ? page.at(-1)?.n : undefined,
      };
    };
  },

  "jobs.get": (identity, located, call) => () => getJob(identity, located, call),

  "jobs.participation": (identity, located, call) => async () => {
    const { id, participants } = await getJob(identity, located, call);
    return {
      id,
      participation: participants.find(({ worker }) => worker === identity.self.get().aid) ?? null,
    };
  },

  "jobs.accept": (identity, located, call) => () => accept(identity, located, call),

  "jobs.submit":
    (identity, { at, ...submission }, call) =>
    async () => {
      const { id, result } = submission;
      const job = await askAsPeer(identity, whereIs(identity, { id, at }, call), "job.submit", submission);
      if (job.participants[0]?.state === "submitted")
        await identity.store.commit(() => showSubmission(identity, id, result));
      return job;
    },

  "jobs.leave": (identity, located, call) => () =>
    askAsPeer(identity, whereIs(identity, located, call), "job.leave", { id: located.id }),
} satisfies IdentityHandlers;
