/** More would gain little, and a steady stream of work must not put off the first in line for good. */
const FULL = 32;

/** Under load, this many turns of the event loop must bring nothing before a batch runs. */
const QUIET_TURNS = 2;

/**
 * Runs work in batches. A batch shares one disk sync and finds its code still in the processor's
 * cache, so under load it pays to wait while more is arriving. Work that comes alone waits one turn.
 */
export class Batches {
  #queue: (() => void)[] = [];
  /** The sizes of the last two batches; a large one is often followed by a straggler. */
  #sizes = [0, 0];

  add(work: () => void): void {
    if (this.#queue.push(work) === 1) void this.#gather();
  }

  async #gather(): Promise<void> {
    const patience = this.#sizes.some((size) => size > 1) ? QUIET_TURNS : 1;
    for (let quiet = 0; quiet < patience && this.#queue.length < FULL; ) {
      const before = this.#queue.length;
      await new Promise((resolve) => setTimeout(resolve, 0));
      quiet = this.#queue.length > before ? 0 : quiet + 1;
    }
    const batch = this.#queue;
    this.#queue = [];
    this.#sizes = [batch.length, this.#sizes[0] ?? 0];
    for (const work of batch) work();
  }
}
