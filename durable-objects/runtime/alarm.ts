import { MINUTE_MS, SECOND_MS } from "../../src/protocol/time.ts";
import { logFault } from "./log.ts";
import type { RowMeter } from "./row-meter.ts";

/** While work is in flight the object wakes this often, which is how it notices a restart. */
export const LEASE_MS = 30 * SECOND_MS;

/** The object's one alarm. Setting it writes a row, so it moves only to an earlier time. */
export class Alarm {
  readonly #storage: DurableObjectStorage;
  readonly #meter: RowMeter;
  #armedAt: number | null = null;

  constructor(storage: DurableObjectStorage, meter: RowMeter) {
    this.#meter = meter;
    this.#storage = storage;
  }

  async load(): Promise<void> {
    this.#armedAt = await this.#storage.getAlarm();
  }

  armBy(at: number): void {
    const now = Date.now();
    // An alarm that is long overdue may have used up its retries.
    if (this.#armedAt !== null && this.#armedAt <= Math.max(at, now + 1) && this.#armedAt > now - MINUTE_MS)
      return;
    this.#armedAt = Math.max(at, now + 1);
    this.#meter.add(1);
    this.#storage.setAlarm(this.#armedAt).catch((error) => logFault("alarm_not_set", error));
  }

  fired(): void {
    this.#armedAt = null;
  }
}
