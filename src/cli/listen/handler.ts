// What a handler of events is, and what becomes of an event when it fails.
import { setTimeout as sleep } from "node:timers/promises";
import { NotSent } from "../../outbound/guarded-fetch.ts";
import { type ListenEvent, readListenerFrame, type Update, type Verdict } from "../../protocol/listen.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { hint } from "../output.ts";

export interface Run {
  /** Aborts at the time limit, when the task is canceled, and when the listener stops. */
  signal: AbortSignal;
  report(update: Update): void;
}

/** Returns once the event is handled, with the reply if it makes one. */
export type Handler = (event: ListenEvent, run: Run) => Promise<Update>;

/** Any other error is a failure too, and ends the task after `MAX_FAILURES` of them. */
export class HandlerError extends Error {
  /** `later` is tried again for as long as it takes; the others end the task at once. */
  readonly kind: "later" | "timeout" | "bad_reply" | "result_too_large";

  constructor(kind: HandlerError["kind"], message: string) {
    super(message);
    this.kind = kind;
  }
}

/** The reason of a run's signal when the requester has canceled. */
export const CANCELED = new Error("The task was canceled.");

export interface Handlers {
  /** Tells a runtime of the event, and leaves the answer to it. */
  wake?: Handler;
  reply?: Handler;
  timeoutMs: number;
  /** Stands between the node and the handlers, which it reaches through `handle`. */
  around?(event: ListenEvent, run: Run, handle: Handle): ReturnType<Handle>;
}

/** Gives the verdict to acknowledge the event with, or `retry` to have it sent again later. */
export type Handle = (event: ListenEvent, run: Run) => Promise<Verdict | "retry">;

const MAX_FAILURES = 3;
const MAX_PAUSE_MS = 5 * SECOND_MS;

/** The node would close the socket over what it cannot read, and one event must not stop the rest. */
export function sendable<Said extends Update>(update: Said): Said {
  if (readListenerFrame(JSON.stringify({ type: "progress", id: 0, ...update }))) return update;
  throw new HandlerError("bad_reply", "The reply is too large or too deep, or its text is not well formed.");
}

/** While a server is down every event would fail alike, so this one keeps its place and waits. */
async function runWhenUp(handler: Handler, event: ListenEvent, run: Run, timeoutMs: number): Promise<Update> {
  for (let tries = 0; ; tries++) {
    run.signal.throwIfAborted();
    const limit = new AbortController();
    const overdue = () =>
      limit.abort(new HandlerError("timeout", `No answer in ${timeoutMs / SECOND_MS} s.`));
    const timer = setTimeout(overdue, timeoutMs);
    const signal = AbortSignal.any([run.signal, limit.signal]);
    try {
      return sendable(await handler(event, { signal, report: (update) => run.report(sendable(update)) }));
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof NotSent)) throw error;
      if (tries === 0) hint(`${event.thread}: waiting for the handler, which is down: ${error.message}`);
    } finally {
      clearTimeout(timer);
    }
    await sleep(Math.min(100 * 2 ** tries, MAX_PAUSE_MS), undefined, { signal: run.signal });
  }
}

export function handleEvent(handlers: Handlers, event: ListenEvent, run: Run): ReturnType<Handle> {
  const handle: Handle = (...given) => runHandlers(handlers, ...given);
  return handlers.around ? handlers.around(event, run, handle) : handle(event, run);
}

async function runHandlers(
  { wake, reply, timeoutMs }: Handlers,
  event: ListenEvent,
  run: Run,
): Promise<Verdict | "retry"> {
  let replying = false;
  try {
    if (wake) await runWhenUp(wake, event, run, timeoutMs);
    // A notification has not been let in, so nothing answers it.
    if (!reply || event.type === "notification") return {};
    replying = true;
    return await runWhenUp(reply, event, run, timeoutMs);
  } catch (error) {
    if (run.signal.aborted) return "retry";
    const kind = error instanceof HandlerError ? error.kind : "handler_failed";
    const again =
      !replying || kind === "later" || (kind === "handler_failed" && event.attempt < MAX_FAILURES);
    hint(
      `${event.thread}: ${(error as Error).message} ${again ? "It will be tried again." : "The task fails."}`,
    );
    return again ? "retry" : { failure: kind };
  }
}
