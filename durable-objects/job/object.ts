import { DurableObject } from "cloudflare:workers";
import migrations from "../../migrations/job/migrations.js";
import type { OperationOf } from "../../src/operations/index.ts";
import { noSuchJob } from "../../src/protocol/job.ts";
import type { Envelope } from "../runtime/caller.ts";
import type { Definition } from "../runtime/definition.ts";
import type { Env } from "../runtime/env.ts";
import { unclaimed } from "../runtime/holds.ts";
import { Host } from "../runtime/host.ts";
import { sendNotice } from "../runtime/notices.ts";
import { identifyVisitor, pinVisitor } from "../runtime/visitors.ts";
import { indexJob, meetDeadline, tellCreator } from "./changes.ts";
import { openPool, type Pool, type PoolJobs } from "./context.ts";
import { creatorHandlers } from "./creator.ts";
import { endReward } from "./rewards.ts";
import { workerHandlers } from "./worker.ts";

const job: Definition<Pool, OperationOf<"job">, PoolJobs> = {
  migrations,
  founding: { operation: "job.post", absent: noSuchJob },
  open: openPool,
  authenticate: ({ store, posting }, credential) =>
    identifyVisitor(store, credential, () => posting.get().creator),
  acted: pinVisitor,
  reconcile: ({ store, posting }, doubtful) => unclaimed(store, doubtful, posting.get().holds),
  handlers: { ...creatorHandlers, ...workerHandlers },
  jobs: { index: indexJob, due: meetDeadline, tell: tellCreator, notify: sendNotice, endHold: endReward },
};

/** One for each posted job: its seats, their deadlines and the holds on their rewards. */
export class JobObject extends DurableObject<Env> {
  readonly #host = new Host(this.ctx, this.env, job);

  run(operation: OperationOf<"job">, envelope: Envelope, input: unknown) {
    return this.#host.run(operation, envelope, input);
  }

  override alarm() {
    return this.#host.alarm();
  }
}
