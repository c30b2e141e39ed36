export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

export const isoTime = (ms: number): string => new Date(ms).toISOString();

export const restOfDayMs = (now: number): number => DAY_MS - (now % DAY_MS);

export const utcDay = (ms: number): number => Math.floor(ms / DAY_MS);
