import type { Input, OperationOf } from "../../src/operations/index.ts";
import { type JobTerms, noSuchJob } from "../../src/protocol/job.ts";
import type { Handlers, Runtime } from "../runtime/definition.ts";
import type { HoldEnding } from "../runtime/holds.ts";
import type { Notice } from "../runtime/notices.ts";
import { Cached } from "../runtime/store.ts";

export interface Posting extends JobTerms {
  id: string;
  creator: string;
  origin: string;
  createdAt: number;
  listedPayeesOnly: boolean;
  /** A hold's id for each seat; null once its end has been queued. Empty without a reward. */
  holds: (string | null)[];
  /** The hold that paid each approved worker. */
  paid?: Record<string, string>;
  /** Whether seats can be taken, and if not, why. */
  intake: "funding" | "unfunded" | "open" | "canceled" | "expired";
  /** The subnets that dissolve when it ends. */
  scoped?: string[];
  endedAt?: number;
}

export interface PoolJobs {
  index: Record<string, never>;
  due: Record<string, never>;
  /** `text` is sealed. */
  tell: Input<"jobs.changed">;
  endHold: HoldEnding;
  notify: Notice;
}

/** One job's seats. */
export interface Pool extends Runtime<PoolJobs> {
  posting: Cached<Posting>;
}

export type PoolHandlers = Partial<Handlers<Pool, OperationOf<"job">>>;

const POSTING = "posting";

export const isPosted = ({ store }: Pool): boolean => store.read(POSTING) !== undefined;

export function savePosting({ store, posting }: Pool, next: Posting): void {
  store.write(POSTING, next);
  posting.invalidate();
}

export const changePosting = (pool: Pool, change: Partial<Posting>): void =>
  savePosting(pool, { ...pool.posting.get(), ...change });

export const openPool = (runtime: Runtime<PoolJobs>): Pool => ({
  ...runtime,
  posting: new Cached(runtime.store, () => {
    const posting = runtime.store.read<Posting>(POSTING);
    if (!posting) throw noSuchJob();
    return posting;
  }),
});
