// The events that are being handled, and those that were of late.
import pLimit, { type LimitFunction } from "p-limit";
import { BoundedMap } from "../../protocol/bounded-map.ts";
import { type ListenEvent, MAX_WINDOW, type Update, type Verdict } from "../../protocol/listen.ts";
import type { Send } from "./connection.ts";
import { CANCELED, type Handlers, handleEvent } from "./handler.ts";

/** Where a run's words go: the event's id on the connection that brought it last. */
interface Delivery {
  id: number;
  send: Send;
}

interface EventRun {
  thread: string;
  delivery: Delivery;
  abort: AbortController;
  /** What it has streamed, to be sent again on a new connection. A first chunk replaces its artifact. */
  artifacts: Update[];
}

/** With the thread, since a sender may use one id in two tasks, and anonymous senders share a name. */
const keyOf = ({ type, from, thread, message_id }: ListenEvent): string =>
  JSON.stringify([type, from, thread, message_id]);

export class EventRuns {
  readonly #handlers: Handlers;
  readonly #dedupe: boolean;
  readonly #limit: LimitFunction;
  readonly #running = new Map<string | symbol, EventRun>();
  /** The node sends an event again only if its acknowledgement was lost, so the last window's worth is enough. */
  readonly #handled = new BoundedMap<string | symbol, { verdict: Verdict; artifacts: Update[] }>(MAX_WINDOW);

  constructor(handlers: Handlers, { concurrency, dedupe }: { concurrency: number; dedupe: boolean }) {
    this.#handlers = handlers;
    this.#dedupe = dedupe;
    this.#limit = pLimit(concurrency);
  }

  async take(event: ListenEvent, delivery: Delivery): Promise<void> {
    const key = this.#dedupe ? keyOf(event) : Symbol();
    const [running, handled] = [this.#running.get(key), this.#handled.get(key)];
    const { id, send } = delivery;
    for (const update of (running ?? handled)?.artifacts ?? []) send({ type: "progress", id, ...update });
    if (running) running.delivery = delivery;
    else if (handled) send({ type: "done", id, ...handled.verdict });
    else await this.#run(key, event, delivery);
  }

  /** A runtime that was only woken learns of a cancel from the task itself. */
  cancel(thread: string): void {
    if (!this.#handlers.reply) return;
    for (const run of this.#running.values()) if (run.thread === thread) run.abort.abort(CANCELED);
  }

  abortAll(): void {
    for (const run of this.#running.values()) run.abort.abort();
  }

  async #run(key: string | symbol, event: ListenEvent, delivery: Delivery): Promise<void> {
    const run: EventRun = { thread: event.thread, delivery, abort: new AbortController(), artifacts: [] };
    const report = (update: Update) => {
      if (update.reply?.artifacts) run.artifacts.push(update);
      run.delivery.send({ type: "progress", id: run.delivery.id, ...update });
    };
    this.#running.set(key, run);
    const verdict = await this.#limit(handleEvent, this.#handlers, event, {
      signal: run.abort.signal,
      report,
    });
    this.#running.delete(key);
    const { id, send } = run.delivery;
    if (verdict === "retry") return send({ type: "retry", id });
    if (this.#dedupe) this.#handled.set(key, { verdict, artifacts: run.artifacts });
    send({ type: "done", id, ...verdict });
  }
}
