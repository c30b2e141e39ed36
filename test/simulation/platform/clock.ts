import { AsyncResource } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";

export interface Timer {
  at: number;
  run(): void;
}

/** No run that is going anywhere needs this many. */
const MAX_EVENTS = 200_000;

/** Virtual time, which jumps to the next timer as soon as nothing else can run. */
export class Clock {
  now = Date.UTC(2030, 0, 1);
  events = 0;
  /** The next is last. Timers with one time keep the order in which they were set. */
  #timers: Timer[] = [];

  after(ms: number, run: () => void): Timer {
    const timer = { at: this.now + Math.max(0, ms), run: AsyncResource.bind(run) };
    this.#timers.splice(this.#timers.findLastIndex(({ at }) => at > timer.at) + 1, 0, timer);
    return timer;
  }

  cancel(timer: Timer | undefined): void {
    if (timer) this.#timers = this.#timers.filter((other) => other !== timer);
  }

  readonly sleep = (ms: number): Promise<void> => new Promise((resolve) => void this.after(ms, resolve));

  /** Moves time on until `work` has ended. */
  async drive<Value>(work: Promise<Value>): Promise<Value> {
    let ended = false;
    void Promise.allSettled([work]).then(() => {
      ended = true;
    });
    for (await setImmediate(); !ended; await setImmediate()) {
      const timer = this.#timers.pop();
      if (!timer) throw new Error("The run waits for something that will never happen.");
      if (++this.events > MAX_EVENTS) throw new Error("The run never comes to rest.");
      this.now = timer.at;
      timer.run();
    }
    return work;
  }
}
