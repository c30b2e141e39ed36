/** Every expected way in which a request fails, with its HTTP status. */
export const REFUSAL_STATUS = {
  bad_json: 400,
  bad_request: 400,
  not_verified: 400,
  unsupported: 400,
  unsupported_version: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  unknown_agent: 404,
  task_not_found: 404,
  conflict: 409,
  message_id_reused: 409,
  task_ended: 409,
  task_not_cancelable: 409,
  too_large: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  internal: 500,
  bad_answer: 502,
  unavailable: 503,
} as const;

export type RefusalCode = keyof typeof REFUSAL_STATUS;

/** Comes with `unavailable` when the platform refused the node. */
export interface Retry {
  /** `UNAVAILABLE` if the request certainly did not run. */
  effect_status: "UNAVAILABLE" | "UNVERIFIED";
  retry_after_ms: number;
}

export interface RefusalJson {
  code: RefusalCode;
  message: string;
  retry?: Retry;
}

/** An expected failure whose message is safe to show to the caller. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: RefusalCode;
  readonly retry: Retry | undefined;

  constructor(code: RefusalCode, message: string, retry?: Retry) {
    super(message);
    this.code = code;
    this.retry = retry;
  }

  static from({ code, message, retry }: RefusalJson): Refusal {
    return new Refusal(code, message, retry);
  }

  toJSON(): RefusalJson {
    return { code: this.code, message: this.message, ...(this.retry && { retry: this.retry }) };
  }
}

/** The one answer to every authentication failure, so that none tells a forger what to fix. */
export const unauthorized = (): Refusal =>
  new Refusal("unauthorized", "The request's credentials were not accepted.");

export const notVerified = (message: string): Refusal => new Refusal("not_verified", message);

/** Errors lose their class over RPC, so refusals cross it as values. */
export type Result<Value> = { value: Value } | { refusal: RefusalJson };

export function unwrap<Value>(result: Result<Value>): Value {
  if ("refusal" in result) throw Refusal.from(result.refusal);
  return result.value;
}

export const noSuchIdentity = (): Refusal => new Refusal("unknown_agent", "This node has no such identity.");

export const identitySuspended = (): Refusal =>
  new Refusal("forbidden", "The node's admin has suspended this identity.");

export const internalFault = (): Refusal =>
  new Refusal("internal", "The node failed; its log has the cause.");

/** For a `catch`, where what is gone is no failure. */
export function unlessAbsent(error: unknown): undefined {
  if (!(error instanceof Refusal && error.code === "not_found")) throw error;
}

/** The same for an identity, which may have left or be yet to be founded. */
export function unlessUnknownAgent(error: unknown): undefined {
  if (!(error instanceof Refusal && error.code === "unknown_agent")) throw error;
}
