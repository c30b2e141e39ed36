// What is kept of a capability's calls: counts and durations by the hour, in bounded space.
import type { EffectStatus, Outcome } from "./outcome.ts";
import { HOUR_MS } from "./time.ts";

export const KEPT_HOURS = 7 * 24;

/** Durations are counted in bands, this many to a doubling, so a percentile is within 10%. */
const BANDS_PER_DOUBLING = 4;

export interface Hour {
  /** Hours since the epoch. */
  hour: number;
  effects: Partial<Record<EffectStatus, number>>;
  bands: Record<number, number>;
}

export interface CallStats {
  /** Oldest first. An hour with no call has no entry. */
  hours: Hour[];
  /** How many of the latest calls showed the service to be out of order. */
  streak: number;
}

export type EndedCall = Pick<Outcome, "effect" | "reason" | "status" | "ms"> & { at: number };

export const hourOf = (at: number): number => Math.floor(at / HOUR_MS);

/** A service that turns down a caller's arguments is working; one that turns down the node is not. */
const isOutOfOrder = ({ effect, reason, status }: Omit<EndedCall, "at">): boolean =>
  effect === "FAILED"
    ? status === 401 || ["http_403", "http_404", "http_405"].includes(reason ?? "")
    : effect !== "OK";

export function countCall(stats: CallStats, call: EndedCall): void {
  const hour = hourOf(call.at);
  let latest = stats.hours.at(-1);
  if (!latest || latest.hour < hour) {
    latest = { hour, effects: {}, bands: {} };
    stats.hours = [...stats.hours.filter((kept) => kept.hour > hour - KEPT_HOURS), latest];
  }
  latest.effects[call.effect] = (latest.effects[call.effect] ?? 0) + 1;
  if (call.ms !== undefined) {
    const band = Math.round(Math.log2(Math.max(1, call.ms)) * BANDS_PER_DOUBLING);
    latest.bands[band] = (latest.bands[band] ?? 0) + 1;
  }
  stats.streak = isOutOfOrder(call) ? stats.streak + 1 : 0;
}

function percentileMs(bands: [band: number, calls: number][], share: number): number | undefined {
  let left = Math.ceil(share * bands.reduce((sum, [, calls]) => sum + calls, 0));
  for (const [band, calls] of bands) {
    left -= calls;
    if (left <= 0) return Math.round(2 ** (band / BANDS_PER_DOUBLING));
  }
  return undefined;
}

export function summarizeHours(hours: Hour[]) {
  const ended = (effect: EffectStatus) => hours.reduce((sum, { effects }) => sum + (effects[effect] ?? 0), 0);
  const [failed, unavailable, unverified] = [ended("FAILED"), ended("UNAVAILABLE"), ended("UNVERIFIED")];
  const failures = failed + unavailable + unverified;
  const bands = hours
    .flatMap((hour) => Object.entries(hour.bands))
    .map(([band, calls]): [number, number] => [Number(band), calls])
    .sort(([one], [other]) => one - other);
  return {
    calls: ended("OK") + failures,
    failures,
    failed,
    unavailable,
    unverified,
    p50_ms: percentileMs(bands, 0.5),
    p95_ms: percentileMs(bands, 0.95),
  };
}
