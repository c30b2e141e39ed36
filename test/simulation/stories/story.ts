import type { Member, Workload } from "../workload.ts";

/**
 * What some agents do. A story notes what was acknowledged, and leaves the judging to the checker.
 * `others` is the rest of the cast, and `to` one of them.
 */
export type Story = (load: Workload, from: Member, to: Member, others: Member[]) => Promise<unknown>;

export const ENDED = ["task_ended", "task_not_cancelable"];

/** Over a spending limit, or out of credits. */
export const CANNOT_PAY = ["forbidden", "conflict"];
