import { HOUR_MS, SECOND_MS } from "../../src/protocol/time.ts";
import { type Alarm, LEASE_MS } from "./alarm.ts";
import { type JobRow, jobTable } from "./job-table.ts";
import { logFault } from "./log.ts";
import type { Store } from "./store.ts";

/** Runs in the commit that ends the attempt. The job is done unless this asks for another try. */
// biome-ignore lint/suspicious/noConfusingVoidType: most jobs settle by returning nothing
export type Settle = () => void | { retryInMs: number };

/** `attempt` counts from 1 and is stored before the job starts, so a job can tell that it was interrupted. */
export type JobHandlers<Context, Jobs> = {
  [Kind in keyof Jobs]: (context: Context, payload: Jobs[Kind], attempt: number) => Settle | Promise<Settle>;
};

export const backoffMs = (attempt: number, mostMs = HOUR_MS): number =>
  Math.min(SECOND_MS * 2 ** (attempt - 1), mostMs);

/** With doubling waits, about eight minutes of trying. */
export const STUCK_ATTEMPTS = 10;

/** How an object hears of its jobs' troubles. */
export interface JobWatch {
  /** What the log should say that the job is about. */
  about(job: JobRow): Record<string, unknown>;
  /** In the commit that puts a job off for another try. */
  retrying(job: JobRow): void;
}

/** Bounds the requests open at once. The next batch starts from the alarm, with a new subrequest allowance. */
const MAX_RUNNING = 256;
const BATCH = 40;

/**
 * Outgoing work and deadlines. A job is stored with the change that caused it and runs at least once;
 * the jobs of one lane run one at a time, in order. `Jobs` maps each kind of job to its payload.
 */
export class Outbox<Jobs> {
  /** Set while another object's call is handled: chains of such calls hit the platform's depth limit. */
  deferring = false;

  readonly #store: Store;
  readonly #alarm: Alarm;
  readonly #run: (job: JobRow) => Settle | Promise<Settle>;
  readonly #watch: JobWatch | undefined;
  readonly #table;
  readonly #runningLanes = new Set<string>();
  /** Lanes whose first job fell due while the one that it replaced was still running. */
  readonly #waiting = new Set<string>();
  #lastId: number;

  constructor(store: Store, alarm: Alarm, run: (job: JobRow) => Settle | Promise<Settle>, watch?: JobWatch) {
    this.#watch = watch;
    this.#store = store;
    this.#alarm = alarm;
    this.#run = run;
    this.#table = jobTable(store.db);
    this.#lastId = this.#table.lastId();
  }

  /** Queues a job behind those already in its lane; the first is tried at once. */
  add<Kind extends keyof Jobs & string>(lane: string, kind: Kind, payload: Jobs[Kind]): void {
    const job = this.#newJob(lane, kind, payload);
    if (this.#table.head.get({ lane })) this.#table.insert.run(job);
    else this.#table.insert.run(this.#planned(job, this.#store.now()));
  }

  /** The jobs that `queue` adds start from the alarm, a batch at a time, however many they are. */
  fromAlarm(queue: () => void): void {
    const { deferring } = this;
    this.deferring = true;
    try {
      queue();
    } finally {
      this.deferring = deferring;
    }
  }

  /** Makes this the lane's only job, due at `at`. */
  schedule<Kind extends keyof Jobs & string>(
    lane: string,
    kind: Kind,
    payload: Jobs[Kind],
    at: number,
  ): void {
    this.clear(lane);
    this.#table.insert.run(this.#planned(this.#newJob(lane, kind, payload), at));
  }

  /** A job that waits for its next try gets it from the next alarm. */
  hurry(lane: string): void {
    const head = this.#table.head.get({ lane });
    if (head && !this.isRunning(lane)) this.#table.setDue.run(this.#planned(head, this.#store.now() + 1));
  }

  clear(lane: string): void {
    this.#table.clear.run({ lane });
    this.#setWaiting(lane, false);
  }

  /** How many jobs the lane holds, a running one included. */
  pending(lane: string): number {
    return this.#table.inLane.get({ lane })?.count ?? 0;
  }

  isRunning(lane: string): boolean {
    return this.#runningLanes.has(lane);
  }

  /** Whether the lane's first job is due and has yet to start. */
  hasDueWork(lane: string): boolean {
    return this.#waiting.has(lane) || (this.dueAt(lane) ?? Number.POSITIVE_INFINITY) <= this.#store.now();
  }

  dueAt(lane: string): number | undefined {
    return this.#table.head.get({ lane })?.dueAt ?? undefined;
  }

  backlog(kinds: readonly (keyof Jobs)[]): number {
    const counted = this.#table.countByKind().filter(({ kind }) => kinds.includes(kind as keyof Jobs));
    return counted.reduce((sum, { count }) => sum + count, 0);
  }

  stuck(): number {
    return this.#table.countTried(STUCK_ATTEMPTS);
  }

  /** How often the lane's first job has been started. */
  attempts(lane: string): number {
    return this.#table.head.get({ lane })?.attempts ?? 0;
  }

  /** When the object wakes: what a restart cut off need not wait for its lease to run out. */
  resume(): void {
    const now = this.#store.now();
    for (const job of this.#table.due.all({ now: now + LEASE_MS, limit: BATCH })) {
      if (job.attempts === 0 || this.#runningLanes.has(job.lane)) continue;
      this.#table.setDue.run({ ...job, dueAt: now });
      this.#store.afterCommit(() => this.#alarm.armBy(now));
    }
  }

  /** The alarm's work: starts what is due, and arms the alarm for what is not. */
  startDue(): void {
    const now = this.#store.now();
    for (const job of this.#table.due.all({ now, limit: BATCH }))
      this.#table.setDue.run(this.#planned(job, now));
    const next = this.#table.nextDue.get()?.at;
    if (typeof next === "number") this.#store.afterCommit(() => this.#alarm.armBy(next));
  }

  #setWaiting(lane: string, waiting: boolean): void {
    if (this.#waiting.has(lane) === waiting) return;
    const toggle = () => this.#waiting.delete(lane) || this.#waiting.add(lane);
    toggle();
    this.#store.onRollback(toggle);
  }

  #newJob(lane: string, kind: string, payload: unknown): JobRow {
    this.#lastId += 1;
    return { id: this.#lastId, lane, kind, payload, dueAt: null, attempts: 0 };
  }

  /** The row for a lane's first job: started after this commit if it can be, else left to the alarm. */
  #planned(job: JobRow, at: number): JobRow {
    const now = this.#store.now();
    let planned = { ...job, dueAt: at };
    if (this.#runningLanes.has(job.lane)) {
      // Whatever is running will start the lane's next job; this time matters only after a restart.
      planned.dueAt = at > now ? at : now + LEASE_MS;
      if (at <= now && job.attempts === 0) this.#setWaiting(job.lane, true);
    } else if (at <= now && this.#runningLanes.size >= MAX_RUNNING) {
      planned.dueAt = now + SECOND_MS;
    } else if (at <= now && !this.deferring) {
      planned = { ...job, dueAt: now + LEASE_MS, attempts: job.attempts + 1 };
      this.#runningLanes.add(job.lane);
      this.#store.onRollback(() => this.#runningLanes.delete(job.lane));
      this.#store.afterCommit(() => void this.#attempt(planned));
    }
    this.#store.afterCommit(() => this.#alarm.armBy(planned.dueAt));
    return planned;
  }

  async #attempt(job: JobRow): Promise<void> {
    try {
      // Lets the commits queued with this one go first, so that they share its disk sync.
      await Promise.resolve();
      // One of them may have replaced this job, whose payload then describes a past state.
      const stands = this.#table.head.get({ lane: job.lane })?.id === job.id;
      const settle = stands ? await this.#run(job) : undefined;
      await this.#store.commit(() => this.#finish(job, settle?.()?.retryInMs));
    } catch (error) {
      logFault("job_failed", error, { ...this.#watch?.about(job), kind: job.kind, attempt: job.attempts });
      // If this fails too, the job's lease brings it back.
      await this.#store.commit(() => this.#finish(job, backoffMs(job.attempts))).catch(() => {});
    }
  }

  #finish(job: JobRow, retryInMs: number | undefined): void {
    const { lane } = job;
    const now = this.#store.now();
    this.#runningLanes.delete(lane);
    const waited = this.#waiting.has(lane);
    this.#setWaiting(lane, false);
    if (retryInMs === undefined) this.#table.remove.run(job);

    const head = this.#table.head.get({ lane });
    if (head?.id === job.id) {
      // A retry with no delay is more of the same work, not another attempt at it.
      const again = retryInMs === 0 ? { ...head, attempts: 0 } : head;
      this.#table.setDue.run(this.#planned(again, now + (retryInMs ?? 0)));
      if (retryInMs) this.#watch?.retrying(job);
    } else if (head && (head.dueAt === null || waited)) {
      this.#table.setDue.run(this.#planned(head, now));
    }
  }
}
