// Cloudflare's own limits. It reports them as plain errors, so only their wording tells them apart.
import { Refusal } from "./refusal.ts";
import { HOUR_MS, restOfDayMs, SECOND_MS } from "./time.ts";

export const FREE_ROWS_PER_DAY = 100_000;
export const FREE_STORAGE_BYTES = 5e9;

const LIMITS = [
  {
    wording:
      /Exceeded allowed [a-z ]+ in Durable Objects free tier|exceeded D1's free tier daily [a-z ]+ limit/,
    cause: "The node has used up a daily quota of its Cloudflare plan, until 00:00 UTC.",
    waitMs: restOfDayMs,
  },
  {
    wording: /SQLITE_FULL|Exceeded maximum DB size/,
    cause: "The node's storage is full, until its operator makes room.",
    waitMs: () => HOUR_MS,
  },
  {
    wording:
      /(Durable Object|D1 DB) is overloaded|generating too much load|too many concurrent storage operations/,
    cause: "The node is overloaded.",
    waitMs: () => 5 * SECOND_MS,
  },
];

export const LIMIT_WORDINGS = LIMITS.map(({ wording }) => wording);

const MAX_CAUSES = 5;

/** An error and those that it wraps, outermost first. */
export function causesOf(error: unknown): Error[] {
  const causes: Error[] = [];
  for (let next = error; next instanceof Error && causes.length < MAX_CAUSES; next = next.cause)
    causes.push(next);
  return causes;
}

const UNDONE = "The request did not run; it is safe to send it again.";
const UNKNOWN = "The request may have taken effect; send it again only with the same message id.";

/** Undefined if the error is none of the platform's limits. `undone` says that the request changed nothing. */
export function refusalOfLimit(error: unknown, undone: boolean): Refusal | undefined {
  // A wrapper quotes the query's parameters, which anyone could fill with these words.
  const message = causesOf(error).at(-1)?.message ?? "";
  const limit = LIMITS.find(({ wording }) => wording.test(message));
  if (!limit) return undefined;
  return new Refusal("unavailable", `${limit.cause} ${undone ? UNDONE : UNKNOWN}`, {
    effect_status: undone ? "UNAVAILABLE" : "UNVERIFIED",
    retry_after_ms: limit.waitMs(Date.now()),
  });
}

/** For the refusal of one step of a request: that the step did not run says nothing of those before it. */
export const asLaterStep = (refusal: Refusal): Refusal =>
  refusal.retry?.effect_status === "UNAVAILABLE"
    ? new Refusal(refusal.code, refusal.message.replace(UNDONE, UNKNOWN), {
        ...refusal.retry,
        effect_status: "UNVERIFIED",
      })
    : refusal;
