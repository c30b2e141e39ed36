import { InvalidArgumentError } from "commander";
import { isObject, type JsonObject, parseJson } from "../protocol/json.ts";
import { DAY_MS, HOUR_MS, isoTime, MINUTE_MS, SECOND_MS } from "../protocol/time.ts";

/** The options that work anywhere on the line. Set before a command runs. */
export const globals: { id?: string; node?: string; json?: boolean } = {};

/** The command line itself is wrong: exit status 2. Everything else that fails is a `Refusal`. */
export class UsageError extends Error {}

export const wholeNumber =
  (least = 0, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };

export const matching =
  (pattern: RegExp, advice: string) =>
  (text: string): string => {
    if (pattern.test(text)) return text;
    throw new InvalidArgumentError(advice);
  };

export const commaList = (text: string): string[] =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** A long id would otherwise reach the service with other digits. */
function refuseRounding(_key: string, value: unknown, { source = "" }: { source?: string } = {}): unknown {
  if (/^-?\d{16,}$/.test(source) && String(value) !== source)
    throw new Error(`${source} has too many digits for a JSON number. Put it in quotes.`);
  return value;
}

export function jsonArgument(text: string): JsonObject {
  let value: unknown;
  try {
    // `--args "$(cat FILE)"` passes on the file's byte-order mark.
    value = parseJson(text.trim());
    JSON.parse(text.trim(), refuseRounding);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
  if (isObject(value)) return value;
  throw new InvalidArgumentError(`Give one JSON object, such as '{"text":"hello"}'.`);
}

const UNIT_MS: Record<string, number> = { s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

function millisecondsIn(text: string): number | undefined {
  const [, count, unit] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  return unit ? Number(count) * Number(UNIT_MS[unit]) : undefined;
}

/** In milliseconds. */
export function duration(text: string): number {
  const ms = millisecondsIn(text);
  if (ms === undefined) throw new InvalidArgumentError("Give a duration such as 30s, 5m, 2h or 7d.");
  return ms;
}

export const SINCE_HELP = "only since a date, a time or a while ago: 2027-01-31, 2h, 7d";

/** An ISO date or time, or a duration counted back from now. */
export function pastTime(text: string): string {
  const ago = millisecondsIn(text);
  if (ago !== undefined) return isoTime(Date.now() - ago);
  const day = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:\d\d)/i.exec(text)?.[0] ?? "";
  // `Date` takes the 30th of February for a day in March.
  if (new Date(day).toJSON()?.startsWith(day) && Date.parse(text) >= 0) return isoTime(Date.parse(text));
  throw new InvalidArgumentError("Give a time such as 2027-01-31, 2027-01-31T09:00Z, 2h or 7d.");
}
