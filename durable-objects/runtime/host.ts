import { declarationOf, type OperationName } from "../../src/operations/index.ts";
import type { ObjectRef } from "../../src/protocol/backup.ts";
import { asLaterStep, refusalOfLimit } from "../../src/protocol/platform-limits.ts";
import { internalFault, Refusal, type Result } from "../../src/protocol/refusal.ts";
import { Alarm } from "./alarm.ts";
import { callObject, THE_NODE } from "./call-object.ts";
import { type Envelope, fromNode } from "./caller.ts";
import { Custody } from "./custody/custody.ts";
import { Notes } from "./custody/notes.ts";
import { fingerprintOf, isStep, type Restored, type Step } from "./custody/steps.ts";
import type { Definition, Opened } from "./definition.ts";
import type { Env } from "./env.ts";
import { handleRequest } from "./handle-request.ts";
import { logFault } from "./log.ts";
import { Nonces } from "./nonces.ts";
import { type JobWatch, Outbox, STUCK_ATTEMPTS } from "./outbox.ts";
import { Store } from "./store.ts";

/** Runs a definition inside a Durable Object: founding, recovery, commits and the alarm. */
export class Host<Context, Names extends OperationName, Jobs> {
  readonly #state: DurableObjectState;
  readonly #env: Env;
  readonly #definition: Definition<Context, Names, Jobs>;
  readonly #store: Store;
  readonly #alarm: Alarm;
  readonly #custody: Custody;
  #opened: Opened<Context, Jobs> | undefined;

  constructor(state: DurableObjectState, env: Env, definition: Definition<Context, Names, Jobs>) {
    this.#state = state;
    this.#env = env;
    this.#definition = definition;
    this.#store = new Store(state.storage);
    this.#alarm = new Alarm(state.storage, this.#store.meter);
    const { sql } = state.storage;
    const { migrations, founding, inUseOnce, reconcile } = definition;
    this.#custody = new Custody(
      { env, sql, migrations, store: this.#store, alarm: this.#alarm, notes: new Notes(sql) },
      {
        inUseOnce,
        close: () => {
          this.#opened = undefined;
        },
        reopen: (restored, first) => this.#reopen(restored, first),
        reconcile: (restored, doubtful) =>
          this.commit((context) => reconcile?.(context, doubtful, restored) ?? doubtful),
      },
    );
    void state.blockConcurrencyWhile(() => this.#custody.wake(founding !== undefined));
  }

  async run(operation: Names | Step, envelope: Envelope, input: unknown): Promise<Result<unknown>> {
    let committed = false;
    try {
      if (isStep(operation)) return { value: await this.#custody.run(operation, input) };
      if (this.#custody.state === "absent" && operation === this.#definition.founding?.operation)
        await this.#found(operation, envelope);
      // Recovery is queued first, and a restore may close the object before this commit's turn.
      this.#open();
      const outcome = await this.#store.commit(
        () => handleRequest(this.#definition, this.#open(), operation, envelope, input),
        operation === this.#definition.endsPause,
      );
      committed = true;
      return { value: typeof outcome === "function" ? await outcome() : outcome };
    } catch (error) {
      if (error instanceof Refusal) return { refusal: asLaterStep(error).toJSON() };
      logFault("operation_failed", error, { operation, ...this.#about(input) });
      return { refusal: (refusalOfLimit(error, !committed) ?? internalFault()).toJSON() };
    }
  }

  async alarm(): Promise<void> {
    this.#alarm.fired();
    if (this.#custody.state !== "live") return;
    const { outbox, context } = this.#open();
    // Jobs are started, not awaited: a slow one must not hold up the next deadline.
    await Promise.all([
      this.#store.commit(() => outbox.startDue()),
      this.#tend(context),
      this.#store.commit(() => this.#custody.snapshots.sweep()),
    ]);
  }

  /** For what is no operation, such as a socket's events. */
  commit<Value>(work: (context: Context) => Value): Promise<Value> {
    const { context } = this.#open();
    return this.#store.commit(() => work(context));
  }

  async #found(operation: Names, { origin }: Envelope): Promise<void> {
    const object = { kind: declarationOf(operation).object, name: this.#state.id.name } as ObjectRef;
    const fingerprint = fingerprintOf(this.#env);
    await callObject(this.#env, THE_NODE, "object.enrol", fromNode(origin), { object, fingerprint });
    if (this.#custody.state === "absent") await this.#custody.found();
  }

  #open(): Opened<Context, Jobs> {
    if (this.#opened) return this.#opened;
    this.#custody.refuseWhileLoading();
    if (this.#custody.state === "absent") throw this.#definition.founding?.absent();
    return this.#recover(this.#assemble());
  }

  async #reopen(restored: Restored, first: () => void): Promise<void> {
    const opened = this.#assemble();
    await this.#store.commit(() => {
      first();
      opened.outbox.fromAlarm(() => this.#definition.restored?.(opened.context, restored));
      this.#store.afterCommit(() => this.#recover(opened));
    });
    this.#alarm.armBy(this.#store.now());
  }

  #assemble(): Opened<Context, Jobs> {
    const { open, jobs } = this.#definition;
    const [store, alarm, custody] = [this.#store, this.#alarm, this.#custody];
    const watch: JobWatch = {
      about: ({ payload }) => this.#about(payload),
      retrying: (job) => {
        if (job.attempts === STUCK_ATTEMPTS)
          logFault("job_stuck", undefined, {
            ...this.#about(job.payload),
            kind: job.kind,
            attempt: job.attempts,
          });
        this.#definition.retrying?.(context, job);
      },
    };
    const outbox: Outbox<Jobs> = new Outbox(
      store,
      alarm,
      ({ kind, payload, attempts }) =>
        jobs[kind as keyof Jobs](context, payload as Jobs[keyof Jobs], attempts),
      watch,
    );
    const kept = { vault: custody.vault(), snapshots: custody.snapshots };
    const context = open({ env: this.#env, store, alarm, outbox, sockets: this.#state, ...kept });
    return { context, store, outbox, nonces: new Nonces(store) };
  }

  #recover(opened: Opened<Context, Jobs>): Opened<Context, Jobs> {
    this.#opened = opened;
    this.#tend(opened.context).catch((error) => logFault("recovery_failed", error));
    this.#store.commit(() => opened.outbox.resume()).catch((error) => logFault("recovery_failed", error));
    return opened;
  }

  #about(subject: unknown) {
    const object = this.#state.id.name;
    try {
      return { object, task: this.#opened && this.#definition.taskIn?.(this.#opened.context, subject) };
    } catch {
      // The fault that is being logged may be that nothing can be read.
      return { object };
    }
  }

  #tend(context: Context): Promise<void> {
    return this.#store.commit(() => this.#definition.tend?.(context));
  }
}
