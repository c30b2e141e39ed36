import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";

/** For a wait on a condition, on a machine that may be busy. */
export const PATIENTLY = { timeout: 45_000, interval: 25 };

export const eventually = <Value>(read: () => Value) => expect.poll(read, PATIENTLY);

/** The benchmarks use this too, so it needs no test runner. */
export async function until(holds: () => unknown): Promise<void> {
  const giveUpAt = Date.now() + PATIENTLY.timeout;
  while (!(await holds())) {
    if (Date.now() > giveUpAt) throw new Error(`Waited in vain for: ${holds}`);
    await sleep(PATIENTLY.interval);
  }
}
