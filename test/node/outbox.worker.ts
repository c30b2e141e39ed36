// An object made of the runtime alone. Each job posts to the test's service, whose answer settles it.
import { DurableObject } from "cloudflare:workers";
import { Alarm } from "../../durable-objects/runtime/alarm.ts";
import { Outbox } from "../../durable-objects/runtime/outbox.ts";
import { Cached, Store } from "../../durable-objects/runtime/store.ts";
import migrations from "../../migrations/hub/migrations.js";

interface Env {
  PROBE: DurableObjectNamespace;
  SERVICE: string;
}

/** One commit. */
interface Orders {
  lane: string;
  add?: string[];
  schedule?: { name: string; inMs: number };
  /** Scheduled by a second commit of the same batch. */
  replaceWith?: string;
  write?: string;
  fail?: boolean;
}

export class Probe extends DurableObject<Env> {
  readonly #store = new Store(this.ctx.storage);
  readonly #alarm = new Alarm(this.ctx.storage, this.#store.meter);
  readonly #note = new Cached(this.#store, () => this.#store.read<string>("note") ?? "unwritten");
  readonly #outbox = this.ctx.blockConcurrencyWhile(async () => {
    await this.#store.migrate(migrations);
    await this.#alarm.load();
    return new Outbox<{ post: string }>(this.#store, this.#alarm, async ({ lane, payload, attempts }) => {
      const response = await fetch(`${this.env.SERVICE}/${lane}`, {
        method: "POST",
        body: `${payload} ${attempts}`,
      });
      const verdict = await response.text();
      return () => {
        if (verdict === "throw") throw new Error("The settling failed.");
        return verdict === "retry" ? { retryInMs: 20 } : undefined;
      };
    });
  });

  override async fetch(request: Request) {
    const { lane, add = [], schedule, replaceWith, write, fail } = await request.json<Orders>();
    const [store, outbox] = [this.#store, await this.#outbox];
    const committed = store.commit(() => {
      for (const name of add) outbox.add(lane, "post", name);
      if (schedule) outbox.schedule(lane, "post", schedule.name, store.now() + schedule.inMs);
      if (write) {
        store.write("note", write);
        this.#note.get();
      }
      if (fail) throw new Error("The commit failed.");
    });
    const replaced =
      replaceWith && store.commit(() => outbox.schedule(lane, "post", replaceWith, store.now()));
    await Promise.allSettled([committed, replaced]);
    const state = {
      pending: outbox.pending(lane),
      running: outbox.isRunning(lane),
      due: outbox.hasDueWork(lane),
    };
    return Response.json({ ...state, note: this.#note.get() });
  }

  override async alarm() {
    this.#alarm.fired();
    const outbox = await this.#outbox;
    await this.#store.commit(() => outbox.startDue());
  }
}

export default {
  fetch: (request, env) => env.PROBE.getByName(new URL(request.url).pathname).fetch(request),
} satisfies ExportedHandler<Env>;
