// The one decision on every way in. It reads its facts and changes nothing.

import type { Part } from "./a2a.ts";
import { KIB, MIB } from "./bytes.ts";
import type { CapabilityCall } from "./capability-call.ts";
import type { Config, PublicCapability } from "./config.ts";
import { callFilesProblem } from "./files.ts";
import type { ArgsCheck } from "./input-schema.ts";
import { isObject, jsonBytes } from "./json.ts";
import { feeOf, type Post, type PostKind } from "./post.ts";
import { bytesWaitMs, dayWaitMs, minuteWaitMs, type Tally } from "./tally.ts";
import { SECOND_MS } from "./time.ts";

export const PEER_LISTS = ["allow", "trust", "deny"] as const;
export type PeerList = (typeof PEER_LISTS)[number];

/** `local` is the identity's own operator, and `member` a stranger in a subnet that the operator allows. */
export type Standing = PeerList | "member" | "stranger" | "anonymous" | "local";

export type RefusalReason =
  | "not_accepting"
  | "capability_not_served"
  | "bad_request"
  | "args_too_large"
  | "unavailable"
  | "busy"
  | "caller_busy"
  | "inbox_full"
  | "fee_required"
  | "payment_required"
  | "quota_caller_per_min"
  | "quota_caller_per_day";

export interface Refused {
  verdict: "refuse";
  reason: RefusalReason;
  retryAfterMs?: number;
  detail?: string;
}

/** Where text goes: in, to the operator for approval, or to the notify queue. */
export type Destination = "deliver" | "hold" | "notify";

export type Decision = { verdict: "run" | Destination } | Refused;

/** Read on demand, so that a refusal costs as little as its rule needs. */
export interface Usage {
  strangers(): Tally;
  callsByCaller(skill: string): Tally;
  callsByAll(skill: string): Tally;
  inflight(skill: string): { all: number; caller: number };
  /** Listed senders and strangers are counted apart, so that strangers cannot crowd the others out. */
  waiting(at: Destination, listed: boolean): { all: number; caller: number };
}

export interface Door {
  inbound: Config["inbound"];
  capability(
    skill: string,
  ):
    | { limits?: PublicCapability; checkArgs?: ArgsCheck; accepts_files?: boolean; paused?: boolean }
    | undefined;
}

export interface Arrival {
  standing: Standing;
  /** Undefined for text. */
  call: CapabilityCall | undefined;
  /** Undefined for a task. */
  post?: Post;
  /** The whole message, as JSON. Absent for a payment, whose call was measured when it was quoted. */
  bytes?: number;
  /** Its file parts, if it has any. */
  files?: Part[];
  /** The text continues a task that was let in or a live session, or is the task of a seat that was asked for. */
  approved?: boolean;
  /** For a text task with an identity that has prices: what it authorizes, and the least that would do. */
  payment?: { ceiling: number; floor: number };
  /** A priced call arrives twice: its quote uses quota but no slot, and its payment a slot but no quota. */
  step?: "quote" | "payment";
  now: number;
}

const INFLIGHT_RETRY_MS = SECOND_MS;

/** A schema can take quadratic time, so arguments past both this and their limit are refused unread. */
const ALWAYS_CHECKED_BYTES = 16 * KIB;

/** What any message may take without being charged for it: beside a call's arguments, or of the day's bytes. */
const SMALL_MESSAGE_BYTES = 8 * KIB;

/** Small messages count as nothing, so that a few large ones cannot shut the door on them. */
export const countedBytes = (bytes = 0): number => Math.max(0, bytes - SMALL_MESSAGE_BYTES);

export const isListed = (standing: Standing): boolean =>
  standing === "allow" || standing === "trust" || standing === "local";

const refuse = (reason: RefusalReason, more?: Pick<Refused, "retryAfterMs" | "detail">): Refused => ({
  verdict: "refuse",
  reason,
  ...more,
});

const refuseFor = (waitMs: number, reason: RefusalReason): Refused | undefined =>
  waitMs > 0 ? refuse(reason, { retryAfterMs: waitMs }) : undefined;

export function admit(door: Door, arrival: Arrival, usage: Usage): Decision {
  if (arrival.standing === "deny") return arrival.call ? refuse("not_accepting") : turnedAway(door.inbound);
  const decision = arrival.call
    ? admitCall(door, arrival, arrival.call, usage)
    : admitText(door, arrival, usage);
  if (decision.verdict === "refuse" || isListed(arrival.standing) || arrival.step === "payment")
    return decision;
  const { strangers_per_day, strangers_mib_per_day } = door.inbound;
  const strangers = usage.strangers();
  const waitMs =
    dayWaitMs(strangers, strangers_per_day, arrival.now) ||
    bytesWaitMs(strangers, countedBytes(arrival.bytes), strangers_mib_per_day * MIB, arrival.now);
  return refuseFor(waitMs, "busy") ?? decision;
}

/** The closed door's own words, which a denied peer gets too, so that it cannot tell that it is denied. */
const turnedAway = ({ policy, closed_reason }: Door["inbound"]): Refused =>
  refuse("not_accepting", { detail: (policy === "closed" && closed_reason) || undefined });

/** Notifications and invitations go to the notify queue, whoever sends them. */
export const isForQueue = (kind: PostKind | undefined): boolean =>
  kind === "notification" || kind === "session";

function admitText(
  { inbound }: Door,
  { standing, approved, post, payment }: Arrival,
  usage: Usage,
): Decision {
  const listed = isListed(standing);
  const policy = listed || approved || standing === "member" ? "open" : inbound.policy;
  const queued = isForQueue(post?.kind) || policy === "manifest";
  const verdict = policy === "approve" ? "hold" : queued ? "notify" : "deliver";
  if (policy === "closed" || (standing === "anonymous" && verdict !== "deliver")) return turnedAway(inbound);
  // A listed peer need not pay; but what anyone offers must cover the floor.
  if (payment && payment.ceiling < payment.floor && (payment.ceiling > 0 || !listed))
    return refuse("payment_required", {
      detail: `Send it with: postern invoke --max-credits ${payment.floor}`,
    });
  if (queued && !listed && feeOf(post) < inbound.min_attention_fee)
    return refuse("fee_required", { detail: `Send: postern notify send --fee ${inbound.min_attention_fee}` });
  if (verdict === "deliver" && !post) return { verdict };

  const waiting = usage.waiting(verdict, listed);
  if (verdict === "deliver" || listed) {
    if (waiting.caller >= inbound.inbox.per_peer)
      return refuse("inbox_full", { detail: `One sender may have ${inbound.inbox.per_peer} waiting.` });
    return waiting.all >= inbound.inbox.max ? refuse("inbox_full") : { verdict };
  }
  if (waiting.caller >= inbound.pending.per_peer) return refuse("caller_busy");
  return waiting.all >= inbound.pending.max ? refuse("busy") : { verdict };
}

function admitCall(door: Door, arrival: Arrival, call: CapabilityCall, usage: Usage): Decision {
  const { standing } = arrival;
  const listed = isListed(standing);
  const capability = door.capability(call.skill);
  const limits = standing === "local" ? undefined : capability?.limits;
  const served = standing === "local" ? capability : limits && (listed || !limits.allow_only);
  // One exit for hidden and absent capabilities, so that a stranger cannot tell them apart.
  if (!served) return refuse(listed ? "capability_not_served" : "not_accepting");
  if (capability?.paused) return refuse("unavailable");

  const detail = arrival.files && callFilesProblem(arrival.files, capability?.accepts_files);
  if (detail) return refuse("bad_request", { detail });
  const refused =
    refuseArgs(call.args, capability?.checkArgs, limits?.max_args_bytes) ??
    (limits && (refuseBulk(arrival, limits) ?? exceededLimit(limits, call, usage, arrival)));
  return refused ?? { verdict: "run" };
}

function refuseArgs(args: unknown, check: ArgsCheck | undefined, maxBytes = Number.POSITIVE_INFINITY) {
  if (!isObject(args)) return refuse("bad_request", { detail: "args must be one JSON object." });
  const bytes = jsonBytes(args);
  const detail = bytes <= Math.max(maxBytes, ALWAYS_CHECKED_BYTES) && check?.(args);
  if (detail) return refuse("bad_request", { detail });
  return bytes > maxBytes
    ? refuse("args_too_large", { detail: `The limit is ${maxBytes} bytes.` })
    : undefined;
}

/** The whole message is stored, though only its arguments and files reach the service. */
function refuseBulk({ bytes, files }: Arrival, { max_args_bytes }: PublicCapability) {
  if (countedBytes(bytes) - (files ? jsonBytes(files) : 0) <= max_args_bytes) return undefined;
  const detail = `Files aside, the whole message may take ${max_args_bytes + SMALL_MESSAGE_BYTES} bytes.`;
  return refuse("args_too_large", { detail });
}

function exceededLimit(limits: PublicCapability, call: CapabilityCall, usage: Usage, { now, step }: Arrival) {
  const inflight = step === "quote" ? { all: 0, caller: 0 } : usage.inflight(call.skill);
  if (inflight.all >= limits.max_inflight) return refuseFor(INFLIGHT_RETRY_MS, "busy");
  if (inflight.caller >= limits.per_caller_inflight) return refuseFor(INFLIGHT_RETRY_MS, "caller_busy");
  if (step === "payment") return undefined;
  const byCaller = usage.callsByCaller(call.skill);
  return (
    refuseFor(minuteWaitMs(byCaller, limits.per_caller_per_min, now), "quota_caller_per_min") ??
    refuseFor(dayWaitMs(byCaller, limits.per_caller_per_day, now), "quota_caller_per_day") ??
    refuseFor(minuteWaitMs(usage.callsByAll(call.skill), limits.global_per_min, now), "busy")
  );
}

const SENTENCES: Record<Exclude<RefusalReason, "not_accepting">, string> = {
  capability_not_served: "The other side does not serve that capability; its card lists the ones it does.",
  bad_request: "The arguments were not accepted, and the call did not run.",
  args_too_large: "The arguments are too large, and the call did not run.",
  unavailable: "The capability is out of service for now. The call did not run; it is safe to send it again.",
  busy: "The other side is busy and did not run it; try again later.",
  caller_busy: "You have as much open with the other side as it allows; try again when some of it ends.",
  inbox_full: "The other side has too much unread, and did not store this; try again once it has read some.",
  fee_required: "The other side takes only notifications that carry its attention fee.",
  payment_required: "The other side charges for text tasks, and did not run this one.",
  quota_caller_per_min: "You have used your calls for this minute, and this one did not run.",
  quota_caller_per_day: "You have used your calls for today (UTC), and this one did not run.",
};

/** What the caller reads. `caller` is undefined for an anonymous one. */
export function explainRefusal({ reason, detail }: Refused, caller: string | undefined): string {
  if (reason !== "not_accepting") return detail ? `${SENTENCES[reason]} ${detail}` : SENTENCES[reason];
  if (detail) return `The other side is closed, and says: ${detail}`;
  const command = caller ? `postern peers allow ${caller}` : "postern guests add NAME";
  return `The other side does not take tasks from you and did not run it; ask them to run: ${command}`;
}
