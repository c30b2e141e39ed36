import { expect, vi } from "vitest";

/** For a wait on a condition, on a machine that may be busy. */
export const PATIENTLY = { timeout: 45_000, interval: 25 };

export const eventually = <Value>(read: () => Value) => expect.poll(read, PATIENTLY);

export async function until(holds: () => unknown): Promise<void> {
  await vi.waitUntil(holds, PATIENTLY);
}
