// After a 202: the callback, or the deadline that passes without one.

import { MAX_RESULT_BYTES } from "../../../src/outbound/service.ts";
import { byteLength } from "../../../src/protocol/bytes.ts";
import { type Outcome, outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { Refusal, unauthorized } from "../../../src/protocol/refusal.ts";
import { type CallReport, callReport, webhookReply } from "../../../src/protocol/reply.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { validate } from "../../../src/protocol/validate.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "../context.ts";
import { kindOf } from "../messaging/posts.ts";
import { expireSession } from "../messaging/sessions.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { noticeOn } from "../tasks/view.ts";
import { turnAway } from "./approvals.ts";
import { takeWebhookReply } from "./auto-reply.ts";
import { settleCall } from "./calls.ts";
import { endWith } from "./outcomes.ts";

/** Few enough that progress cannot fill the task and leave no room for its result. */
const MAX_PROGRESS_REPORTS = 1000;

const DEFAULT_REASONS = { FAILED: "failed", UNAVAILABLE: "unavailable", UNVERIFIED: "backend_failed" };

function outcomeOf(effect: Outcome["effect"], { result = "", error }: CallReport): Outcome {
  if (effect !== "OK") return { effect, reason: error ?? DEFAULT_REASONS[effect] };
  const body = typeof result === "string" ? result : JSON.stringify(result);
  if (byteLength(body) > MAX_RESULT_BYTES) throw new Refusal("too_large", "A result may take 1 MiB at most.");
  return { effect, body };
}

function takeProgress(identity: Identity, task: StoredTask, text: string | undefined): void {
  if (isTerminal(task.state)) return;
  if (task.stateSeq > MAX_PROGRESS_REPORTS) {
    throw new Refusal("too_large", "The call takes no more progress reports; it still takes its result.");
  }
  advance(identity, task, { state: "working", notice: text ? noticeOn(task, text) : undefined });
}

function takeCallReport(identity: Identity, task: StoredTask, report: CallReport): void {
  if (report.status === "working") takeProgress(identity, task, report.text);
  else {
    const ms = identity.store.now() - task.createdAt;
    settleCall(identity, task, { ...outcomeOf(report.status, report), status: 202, ms });
  }
}

export const callbackHandlers = {
  "call.report": (identity, { report }, { caller }) => {
    const task = identity.tasks.find("provider", caller.id);
    if (!task) throw unauthorized();
    if (task.skill) takeCallReport(identity, task, validate(callReport, report));
    else takeWebhookReply(identity, task, validate(webhookReply, report));
    return { late: isTerminal(task.state) };
  },
} satisfies IdentityHandlers;

export const expireTask =
  (identity: Identity, job: IdentityJobs["expire"]): Settle =>
  () => {
    const task = identity.tasks.numbered(job.task);
    if (task.phase === "held") turnAway(identity, task, "approval_expired");
    else if (task.phase === "notified") turnAway(identity, task, "notice_expired");
    else if (task.phase && kindOf(task) === "session") expireSession(identity, task);
    else if (task.phase === "slow")
      (task.skill ? settleCall : endWith)(identity, task, outcomeOfFailure("timeout"));
  };
