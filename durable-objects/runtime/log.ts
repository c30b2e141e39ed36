import { causesOf, LIMIT_WORDINGS } from "../../src/protocol/platform-limits.ts";
import { Refusal } from "../../src/protocol/refusal.ts";

/**
 * An error's message may quote anything: a query's parameters, the JSON that did not parse, a URL or a
 * header. So the log gets only those parts of it that are known to be the platform's own words.
 */
const KNOWN_WORDS = new RegExp(
  [
    ...LIMIT_WORDINGS,
    /SQLITE_[A-Z_]+|D1_[A-Z_]*ERROR/,
    /^no such (table|column): [\w.]+|^[A-Z ]+ constraint failed/,
    /^Cannot read properties of (undefined|null)/,
    /^Network connection lost|^Too many subrequests|^internal error; reference = \w+/,
    /^Durable Object[a-zA-Z' ]* reset[a-z ]*/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const MAX_FRAMES = 8;

function describe(error: Error) {
  const { name, message, stack = "" } = error;
  const frames = stack.replace(message, "").match(/(?<=^ +at ).+:\d+:\d+\)?$/gm);
  return {
    name,
    code: error instanceof Refusal ? error.code : undefined,
    says: message.match(KNOWN_WORDS) ?? undefined,
    at: frames?.slice(0, MAX_FRAMES),
  };
}

/**
 * One line of JSON for the operator, with no content or secret. Callers are told only that something
 * failed. Give a task as `task`, by its `taskReference`.
 */
export function logFault(event: string, error: unknown, fields: Record<string, unknown> = {}): void {
  console.error(JSON.stringify({ event, ...fields, errors: causesOf(error).map(describe) }));
}
