// SendMessage, as its provider sees it: dedupe, admission, and then the task.

import type { Input } from "../../../src/operations/index.ts";
import type { Task } from "../../../src/protocol/a2a.ts";
import { countedBytes, explainRefusal, isListed, type Refused } from "../../../src/protocol/admission.ts";
import { readCall } from "../../../src/protocol/capability-call.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { filesIn } from "../../../src/protocol/files.ts";
import {
  ANONYMOUS,
  deriveTaskId,
  ownContextId,
  randomTaskId,
  taskReference,
} from "../../../src/protocol/ids.ts";
import { JOB_KEY } from "../../../src/protocol/job.ts";
import { jsonBytes } from "../../../src/protocol/json.ts";
import { feeOf, readPost } from "../../../src/protocol/post.ts";
import { requestCommitment } from "../../../src/protocol/receipt.ts";
import { Refusal, unauthorized } from "../../../src/protocol/refusal.ts";
import { statusOf } from "../../../src/protocol/task-content.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import { floorOf } from "../../../src/protocol/wallet.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Later } from "../../runtime/host.ts";
import { watchStrangers } from "../alerts.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { knowingSubnets } from "../market/door.ts";
import { jobBehind, withEarlyResult } from "../market/seat-tasks.ts";
import { watchSeat, withApproval } from "../market/seat-watch.ts";
import { arrive, PHASE_AT } from "../messaging/arrive.ts";
import { queueFeeHold, saleOf } from "../messaging/fees.ts";
import { factsOf, isWaiting, kindOf } from "../messaging/posts.ts";
import { checkLine } from "../messaging/sessions.ts";
import { ceilingIn, limitHold, newMeter } from "../payments/metering.ts";
import { answerQuote, openSale, type Progress, priceOf } from "../payments/selling.ts";
import { advance, openTask, taskEnded } from "../tasks/lifecycle.ts";
import { checkSameRequest, isRepeat } from "../tasks/repeats.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf, noticeOn, viewOf } from "../tasks/view.ts";
import { countedAs, decide, standingOf, TRUST_OF_STANDING } from "./admit.ts";
import { offerToResponder } from "./auto-reply.ts";
import { callersTask } from "./caller-tasks.ts";
import { startCall } from "./calls.ts";
import { registerPush } from "./push.ts";
import { tallyKey } from "./tallies.ts";

type Send = Input<"a2a.send">;

/** A refusal is shown as a task, but none is stored. */
function refusedTask(
  identity: Identity,
  task: Pick<StoredTask, "id" | "contextId">,
  refused: Refused,
  call: Call,
): Task {
  call.leaveNoTrace();
  const notice = noticeOn(
    task,
    explainRefusal(refused, call.caller.id === ANONYMOUS ? undefined : call.caller.id),
  );
  return {
    id: task.id,
    contextId: idsOf(task).contextId,
    metadata: {
      "anet.reason": refused.reason,
      ...(refused.reason === "unavailable" && { "anet.effect_status": "UNAVAILABLE" }),
      ...(refused.retryAfterMs && { "anet.retry_after_ms": refused.retryAfterMs }),
    },
    status: statusOf("rejected", identity.store.now(), notice),
  };
}

function withPush(
  identity: Identity,
  task: StoredTask,
  { configuration, version }: Send,
  call: Call,
): StoredTask {
  const config = configuration?.taskPushNotificationConfig;
  return config ? registerPush(identity, task, { config, version }, call).task : task;
}

function showProgress(identity: Identity, { task, outcome }: Progress, { configuration }: Send) {
  return outcome && !configuration?.returnImmediately
    ? async () => viewOf(identity, await outcome, configuration)
    : viewOf(identity, task, configuration);
}

function openNew(identity: Identity, send: Send, call: Call): Task | Later<Task> {
  const { message, configuration } = send;
  const { caller } = call;
  // A service is told who calls, and "admin" would read as a privilege.
  if (caller.role === "admin")
    throw new Refusal("forbidden", "The admin key sends no tasks; use an identity.");
  const show = (task: StoredTask) => viewOf(identity, task, configuration);
  const anonymous = caller.role === "anonymous";
  const id = anonymous ? randomTaskId() : deriveTaskId(caller.id, identity.self.get().aid, message.messageId);
  const earlier = anonymous ? undefined : identity.tasks.find("provider", id);
  if (earlier) {
    if (call.nonce && earlier.notes.nonce === call.nonce) throw unauthorized();
    checkSameRequest(identity, earlier, message);
    return show(earlier);
  }

  // An anonymous task's own context would disclose its id, which is its credential.
  const named = message.contextId ?? (anonymous ? `cx_${randomId()}` : null);
  const contextId = named === ownContextId(id) ? null : named;
  const [capability, standing, network] = [
    readCall(message),
    standingOf(identity, caller),
    countedAs(identity, caller),
  ];
  const price = priceOf(identity, capability?.skill, standing);
  const step = price > 0 && caller.role !== "guest" ? "quote" : undefined;
  const post = capability ? undefined : readPost(message);
  const [files, bytes] = [filesIn(message.parts), jsonBytes(message)];
  const job = capability || post ? undefined : jobBehind(identity, id, message);
  const isMetered = capability
    ? price > 0 && identity.settings.get().capability(capability.skill)?.metered
    : !post && !job;
  const meter = isMetered ? newMeter(identity) : undefined;
  const payment =
    meter && !capability
      ? { ceiling: ceilingIn(identity, message), floor: floorOf(meter.tariff) }
      : undefined;
  const arrival = {
    standing,
    call: capability,
    step,
    post,
    files,
    bytes,
    payment,
    approved: job !== undefined,
  } as const;
  const decision = decide(identity, network ?? caller.id, arrival);
  if (decision.verdict === "refuse") return refusedTask(identity, { id, contextId }, decision, call);

  const salts = { request: randomId(), result: randomId() };
  const request = requestCommitment(salts.request, message);
  const destination = decision.verdict === "run" ? "deliver" : decision.verdict;
  const upFront = payment?.ceiling ?? feeOf(post);
  const sale = upFront > 0 ? saleOf(identity, { id, peer: caller.id }, message, upFront) : undefined;
  const opened = openTask(identity, {
    id,
    contextId,
    message,
    salts,
    role: "provider",
    peer: caller.id,
    countedAs: network,
    trust: TRUST_OF_STANDING[standing],
    skill: capability?.skill ?? null,
    publicCall: Boolean(capability) && standing !== "local",
    state: capability ? "working" : "submitted",
    phase: capability && price === 0 ? "running" : sale ? "funding" : PHASE_AT[destination],
    facts: job ? { [JOB_KEY]: job } : post && factsOf(post),
    notes: {
      origin: call.origin,
      request,
      nonce: call.takeNonce(),
      countedBytes: countedBytes(bytes) || undefined,
      approved: destination === "deliver" ? undefined : false,
      ttlHours: post?.kind === "notification" ? post.ttl_hours : undefined,
      sale,
      meter: capability || sale ? meter : undefined,
      job,
    },
  });
  identity.tallies.countTask(opened);
  if (!isListed(standing)) watchStrangers(identity);
  identity.chain.append("anet.delegation.received", {
    task: taskReference(id, caller.id),
    peer: caller.id,
    skill: capability?.skill,
    request,
  });
  const task = withPush(identity, opened, send, call);

  if (capability) {
    const started =
      price > 0 ? openSale(identity, task, price, caller) : { task, outcome: startCall(identity, task) };
    return showProgress(identity, started, send);
  }
  if (task.notes.meter) limitHold(identity, task);
  if (job) watchSeat(identity, task);
  const submitted = job && withEarlyResult(identity, task, job);
  return show(submitted || (sale ? queueFeeHold : arrive)(identity, task, destination));
}

function followUp(identity: Identity, taskId: string, send: Send, call: Call): Task | Later<Task> {
  const { message, configuration } = send;
  const task = callersTask(identity, taskId, call.caller);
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

export const receiveHandlers = {
  "a2a.send": (identity, send, call) =>
    knowingSubnets<Task>(identity, send.message, call, (known) =>
      send.message.taskId
        ? followUp(identity, send.message.taskId, send, known)
        : openNew(identity, send, known),
    ),
} satisfies IdentityHandlers;
