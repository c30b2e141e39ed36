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

/** An expected failure whose message is safe to show to the caller. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly code: RefusalCode;

  constructor(code: RefusalCode, message: string) {
    super(message);
    this.code = code;
  }

  toJSON(): { code: RefusalCode; message: string } {
    return { code: this.code, message: this.message };
  }
}

/** The one answer to every authentication failure, so that none tells a forger what to fix. */
export const unauthorized = (): Refusal =>
  new Refusal("unauthorized", "The request's credentials were not accepted.");

export const notVerified = (message: string): Refusal => new Refusal("not_verified", message);

/** Errors lose their class over RPC, so refusals cross it as values. */
export type Result<Value> = { value: Value } | { refusal: { code: RefusalCode; message: string } };

export function unwrap<Value>(result: Result<Value>): Value {
  if ("refusal" in result) throw new Refusal(result.refusal.code, result.refusal.message);
  return result.value;
}

export const noSuchIdentity = (): Refusal => new Refusal("unknown_agent", "This node has no such identity.");

export const internalFault = (): Refusal =>
  new Refusal("internal", "The node failed; its log has the cause.");

/** For a `catch`, where what is gone is no failure. */
export function unlessAbsent(error: unknown): undefined {
  if (!(error instanceof Refusal && error.code === "not_found")) throw error;
}
