import { restOfDayMs, SECOND_MS, utcDay } from "./time.ts";

/** How often something was admitted. The minute slides, so no 60 seconds ever hold more than the limit. */
export interface Tally {
  /** [second, count] for the last minute, oldest first. */
  seconds: [number, number][];
  day: number;
  today: number;
  total: number;
  /** The bytes that were counted with today's. */
  bytes?: number;
}

export const newTally = (): Tally => ({ seconds: [], day: 0, today: 0, total: 0 });

/** A second's calls stay in the window until a minute after that second ends. */
const expiryOf = (second: number): number => (second + 61) * SECOND_MS;

export function count(tally: Tally, now: number, bytes = 0): void {
  const second = Math.floor(now / SECOND_MS);
  const latest = tally.seconds.at(-1);
  if (latest && latest[0] >= second) latest[1] += 1;
  else tally.seconds = [...tally.seconds.filter(([at]) => expiryOf(at) > now), [second, 1]];
  if (bytes > 0 || tally.bytes) tally.bytes = bytesToday(tally, now) + bytes;
  tally.today = countedToday(tally, now) + 1;
  tally.day = Math.max(tally.day, utcDay(now));
  tally.total += 1;
}

const countedToday = (tally: Tally, now: number): number => (tally.day >= utcDay(now) ? tally.today : 0);

const bytesToday = (tally: Tally, now: number): number => (tally.day >= utcDay(now) && tally.bytes) || 0;

/** How long until one more fits under a limit for any minute; 0 if it fits now. */
export function minuteWaitMs(tally: Tally, limit: number, now: number): number {
  let used = 0;
  for (let index = tally.seconds.length - 1; index >= 0; index--) {
    const [second, calls] = tally.seconds[index] as [number, number];
    used += calls;
    if (used >= limit) return Math.max(0, expiryOf(second) - now);
  }
  return 0;
}

/** The same for a limit on the UTC day. */
export const dayWaitMs = (tally: Tally, limit: number, now: number): number =>
  countedToday(tally, now) < limit ? 0 : restOfDayMs(now);

/** How long until `bytes` more fit under a limit on the day's bytes. */
export const bytesWaitMs = (tally: Tally, bytes: number, limit: number, now: number): number =>
  bytes === 0 || bytesToday(tally, now) + bytes <= limit ? 0 : restOfDayMs(now);
