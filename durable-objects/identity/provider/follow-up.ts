// A further message on a task, which is admitted anew.

import type { Task } from "../../../src/protocol/a2a.ts";
import { countedBytes, isListed } from "../../../src/protocol/admission.ts";
import { jsonBytes } from "../../../src/protocol/json.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Later } from "../../runtime/definition.ts";
import { watchStrangers } from "../alerts.ts";
import type { Identity } from "../context.ts";
import { withApproval } from "../market/seat-watch.ts";
import { isWaiting, kindOf } from "../messaging/posts.ts";
import { checkLine } from "../messaging/sessions.ts";
import { answerQuote } from "../payments/selling.ts";
import { advance, taskEnded } from "../tasks/lifecycle.ts";
import { checkMayContinue } from "../tasks/operators-tasks.ts";
import { isRepeat } from "../tasks/repeats.ts";
import { idsOf, viewOf } from "../tasks/view.ts";
import { decide, standingOf } from "./admit.ts";
import { offerToResponder } from "./auto-reply.ts";
import { callersTask } from "./caller-tasks.ts";
import { refusedTask, type Send, showProgress, withPush } from "./sends.ts";
import { tallyKey } from "./tallies.ts";

export function followUp(identity: Identity, taskId: string, send: Send, call: Call): Task | Later<Task> {
  const { message, configuration } = send;
  const task = callersTask(identity, taskId, call.caller);
  checkMayContinue(task, call.caller);
  if (message.contextId && message.contextId !== idsOf(task).contextId) {
    throw new Refusal(
      "bad_request",
      "message.contextId is not the context of the task that message.taskId names.",
    );
  }
  if (call.caller.role !== "anonymous" && isRepeat(identity, task, message))
    return viewOf(identity, task, configuration);
  checkLine(identity, task, message.parts);
  if (task.notes.sale && (task.skill || !task.notes.meter)) {
    const { quote } = task.notes.sale;
    const answered = answerQuote(identity, withPush(identity, task, send, call), quote, message, call.caller);
    return "verdict" in answered
      ? refusedTask(identity, task, answered, call)
      : showProgress(identity, answered, send);
  }
  if (isTerminal(task.state)) throw taskEnded(task);
  if (task.skill) throw new Refusal("unsupported", "A capability call takes no further messages.");

  const [standing, bytes] = [standingOf(identity, call.caller), jsonBytes(message)];
  const decision = decide(identity, task.countedAs ?? task.peer, {
    standing,
    call: undefined,
    bytes,
    approved: task.notes.approved || task.notes.job !== undefined,
  });
  if (decision.verdict === "refuse") return refusedTask(identity, task, decision, call);
  if (decision.verdict !== "deliver" || isWaiting(task)) {
    // Nothing joins a task unseen: what is let in is what was read.
    return refusedTask(
      identity,
      task,
      { verdict: "refuse", reason: isWaiting(task) ? "caller_busy" : "not_accepting" },
      call,
    );
  }
  if (!isListed(standing)) {
    identity.tallies.countNow(tallyKey.strangers, countedBytes(bytes));
    watchStrangers(identity);
  }
  const approved = task.notes.job && withApproval(identity, task, message);
  if (approved) return viewOf(identity, approved, configuration);

  const continued = advance(identity, withPush(identity, task, send, call), {
    state: isSettled(task.state) ? "working" : task.state,
    messages: [{ ...message, ...idsOf(task) }],
  });
  if (!kindOf(task)) offerToResponder(identity, continued, message.messageId);
  return viewOf(identity, continued, configuration);
}
