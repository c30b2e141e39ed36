import { DAY_MS, HOUR_MS, MINUTE_MS } from "../protocol/time.ts";

const numbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 20 });

export const number = (value: number): string => numbers.format(value);

export const milliseconds = (ms: number | undefined): string =>
  ms === undefined ? "–" : ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`;

export function span(ms: number): string {
  if (ms < MINUTE_MS) return `${Math.round(ms / 1000)} s`;
  if (ms < 1.5 * HOUR_MS) return `${Math.round(ms / MINUTE_MS)} min`;
  return ms < 2 * DAY_MS ? `${Math.round(ms / HOUR_MS)} h` : `${number(Math.round(ms / DAY_MS))} days`;
}

export function fromNow(at: number): string {
  const ms = at - Date.now();
  if (Math.abs(ms) < MINUTE_MS) return ms > 0 ? "in under a minute" : "just now";
  return ms > 0 ? `in ${span(ms)}` : `${span(-ms)} ago`;
}

/** For reading, never for deciding: a decision shows the whole id. */
export const shortId = (id: string): string => (id.length > 24 ? `${id.slice(0, 12)}…${id.slice(-6)}` : id);

/** A path with the parameters that have a value. */
export function href(path: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) =>
    value === undefined || value === "" ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** The start of a text that takes at most this many bytes in a page, where an escape takes up to six. */
export function fitting(text: string, bytes: number): string {
  let [length, used] = [0, 0];
  for (const character of text) {
    used += `"&'<>`.includes(character) ? 6 : character < "\x80" ? 1 : 3 * character.length;
    if (used > bytes) break;
    length += character.length;
  }
  return text.slice(0, length);
}
