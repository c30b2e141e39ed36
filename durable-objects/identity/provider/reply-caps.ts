// Caps on automatic replies, so that two automatic agents cannot talk for ever.
import { type AutoReply, MODEL_REPLY_CAPS } from "../../../src/protocol/config.ts";
import { dayWaitMs } from "../../../src/protocol/tally.ts";
import { watchDailyLimit } from "../alerts.ts";
import type { Identity } from "../context.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { endWith } from "./outcomes.ts";

const REPLIES = "auto replies";
const NO_CAPS = { perTask: Number.POSITIVE_INFINITY, perDay: Number.POSITIVE_INFINITY };

/** In a commit: counts one more reply before it is asked for, or ends a task that may not have it. */
export function spendReply(identity: Identity, task: StoredTask, responder: AutoReply): StoredTask {
  const { store, tasks, tallies } = identity;
  const defaults = responder.model ? MODEL_REPLY_CAPS : NO_CAPS;
  const { max_replies_per_task: perTask = defaults.perTask, max_replies_per_day: perDay = defaults.perDay } =
    responder;
  const replies = task.notes.autoReplies ?? 0;
  if (replies >= perTask)
    return endWith(identity, task, { effect: "FAILED", reason: "reply_limit_per_task" });
  if (Number.isFinite(perDay)) {
    const retryAfterMs = dayWaitMs(tallies.get(REPLIES), perDay, store.now());
    if (retryAfterMs > 0)
      return endWith(identity, task, { effect: "UNAVAILABLE", reason: "reply_limit_per_day", retryAfterMs });
    tallies.countNow(REPLIES);
    watchDailyLimit(identity, REPLIES, "auto_reply.max_replies_per_day", perDay);
  }
  return Number.isFinite(perTask) ? tasks.note(task, { autoReplies: replies + 1 }) : task;
}
