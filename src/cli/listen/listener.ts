import { setTimeout as sleep } from "node:timers/promises";
import type { Audience } from "../../protocol/config.ts";
import { isInAudience } from "../../protocol/conversation.ts";
import { randomId } from "../../protocol/crypto.ts";
import type { Hello, NodeFrame } from "../../protocol/listen.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { hint } from "../output.ts";
import { type Address, type Party, type Send, stayConnected } from "./connection.ts";
import { EventRuns } from "./event-runs.ts";
import type { Handlers } from "./handler.ts";
import { type LocalServices, offersOf, serveCall } from "./serve.ts";

export interface ListenerOptions {
  handlers: Handlers;
  from: Audience;
  concurrency: number;
  dedupe: boolean;
  services: LocalServices;
  /** Called on each connection, once the node has taken the listener on. */
  onReady(): void;
}

const GRACE_MS = 10 * SECOND_MS;

/** Takes what the node sends to the handlers and the local services, and sends back what they say. */
export class Listener implements Party {
  readonly #options: ListenerOptions;
  readonly #runs: EventRuns;
  readonly #work = new Set<Promise<void>>();
  readonly #stop = new AbortController();
  #hello: Hello;
  #send: Send | undefined;
  #wasReady = false;
  /** Set while leaving, and called when the node has said that it will send nothing more. */
  #released: (() => void) | undefined;

  constructor(options: ListenerOptions) {
    const { handlers, from, concurrency, services } = options;
    const window = handlers.wake || handlers.reply ? concurrency : 0;
    this.#options = options;
    this.#runs = new EventRuns(handlers, options);
    this.#hello = { type: "hello", instance: randomId(), window, from, serves: offersOf(services) };
  }

  /** Returns after `leave` or `stop`. */
  async run(address: Address): Promise<void> {
    try {
      await stayConnected(address, this, this.#stop.signal);
    } finally {
      this.#runs.abortAll();
    }
  }

  /** Takes no more work, and stops once what it has is done or the grace is over. */
  async leave(): Promise<void> {
    const released = new Promise<void>((resolve) => (this.#released = resolve));
    this.#hello = { ...this.#hello, window: 0, serves: [] };
    this.#send?.(this.#hello);
    await Promise.race([released, sleep(SECOND_MS, undefined, { ref: false })]);
    await Promise.race([Promise.all(this.#work), sleep(GRACE_MS, undefined, { ref: false })]);
    this.stop();
  }

  stop(): void {
    this.#stop.abort();
  }

  opened(send: Send): void {
    this.#send = send;
    send(this.#hello);
  }

  heard(frame: NodeFrame, send: Send): void {
    switch (frame.type) {
      case "ready":
        if (this.#released) this.#released();
        else this.#ready(frame.declined);
        break;
      case "canceled":
        this.#runs.cancel(frame.thread);
        break;
      case "event":
        // The node has checked this too, but what runs on this machine is decided here.
        if (!isInAudience(this.#options.from, frame.event.trust)) send({ type: "retry", id: frame.id });
        else this.#track(this.#runs.take(frame.event, { id: frame.id, send }));
        break;
      case "call":
        this.#track(
          serveCall(this.#options.services, frame.call).then((answer) => {
            const { capability, taskId } = frame.call;
            if (answer !== "accepted" && answer.effect !== "OK")
              hint(`${taskId}: ${capability} is ${answer.effect} (${answer.reason}).`);
            send({ type: "answer", id: frame.id, answer });
          }),
        );
    }
  }

  /** At the start, a capability that gets no calls is a mistake to stop for. Later it must not stop the rest. */
  #ready(declined: { id: string; why: string }[]): void {
    const reasons = declined.map(({ id, why }) => `Cannot serve ${id}: ${why}.`).join("\n");
    if (reasons && !this.#wasReady) throw new Refusal("conflict", reasons);
    if (reasons) hint(reasons);
    this.#wasReady = true;
    this.#options.onReady();
  }

  #track(work: Promise<void>): void {
    const tracked = work.finally(() => this.#work.delete(tracked));
    this.#work.add(tracked);
  }
}
