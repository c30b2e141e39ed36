// A message that would open a task: dedupe, admission, and then the task.

import type { Message, Task } from "../../../src/protocol/a2a.ts";
import { countedBytes, isListed } from "../../../src/protocol/admission.ts";
import { readCall } from "../../../src/protocol/capability-call.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { filesIn } from "../../../src/protocol/files.ts";
import { deriveTaskId, ownContextId, randomTaskId, taskReference } from "../../../src/protocol/ids.ts";
import { JOB_KEY } from "../../../src/protocol/job.ts";
import { jsonBytes } from "../../../src/protocol/json.ts";
import { feeOf, readPost } from "../../../src/protocol/post.ts";
import { requestCommitment } from "../../../src/protocol/receipt.ts";
import { Refusal, unauthorized } from "../../../src/protocol/refusal.ts";
import { floorOf } from "../../../src/protocol/wallet.ts";
import type { Call, Caller } from "../../runtime/caller.ts";
import type { Later } from "../../runtime/definition.ts";
import { watchStrangers } from "../alerts.ts";
import type { Identity } from "../context.ts";
import { jobBehind, withEarlyResult } from "../market/seat-tasks.ts";
import { watchSeat } from "../market/seat-watch.ts";
import { arrive, PHASE_AT } from "../messaging/arrive.ts";
import { queueFeeHold, saleOf } from "../messaging/fees.ts";
import { factsOf } from "../messaging/posts.ts";
import { ceilingIn, limitHold, newMeter } from "../payments/metering.ts";
import { openSale, priceOf } from "../payments/selling.ts";
import { openTask } from "../tasks/lifecycle.ts";
import { checkSameRequest } from "../tasks/repeats.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";
import { countedAs, decide, standingOf, TRUST_OF_STANDING } from "./admit.ts";
import { startCall } from "./calls.ts";
import { refusedTask, type Send, showProgress, withPush } from "./sends.ts";

/** What the message asks for and would cost, as admission needs to know it. */
function weigh(identity: Identity, id: string, message: Message, caller: Caller) {
  const call = readCall(message);
  const standing = standingOf(identity, caller);
  const price = priceOf(identity, call?.skill, standing);
  const post = call ? undefined : readPost(message);
  const job = call || post ? undefined : jobBehind(identity, id, message);
  const isMetered = call
    ? price > 0 && identity.settings.get().capability(call.skill)?.metered
    : !post && !job;
  const meter = isMetered ? newMeter(identity) : undefined;
  const arrival = {
    standing,
    call,
    step: price > 0 && caller.role !== "guest" ? "quote" : undefined,
    post,
    files: filesIn(message.parts),
    bytes: jsonBytes(message),
    payment:
      meter && !call ? { ceiling: ceilingIn(identity, message), floor: floorOf(meter.tariff) } : undefined,
    approved: job !== undefined,
  } as const;
  return { arrival, price, meter, job };
}

export function openNew(identity: Identity, send: Send, call: Call): Task | Later<Task> {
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
  const { arrival, price, meter, job } = weigh(identity, id, message, caller);
  const { call: capability, standing, post, payment, bytes } = arrival;
  const network = countedAs(identity, caller);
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
