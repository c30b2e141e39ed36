// Running a capability call. Its task is on disk before the request leaves, and is never run twice
// unless the capability is idempotent.

import { callService, type ServiceAnswer, type ServiceCall } from "../../../src/outbound/service.ts";
import { readCall } from "../../../src/protocol/capability-call.ts";
import { taskReference } from "../../../src/protocol/ids.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { type Outcome, outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { LEASE_MS } from "../../runtime/alarm.ts";
import { logFault } from "../../runtime/log.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { stageFiles } from "../files/call-files.ts";
import { callThroughListener, isBeyondReach } from "../listen/local-calls.ts";
import type { ServedCapability } from "../settings.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { type Endpoint, endWith, recordLateResult, serviceCallFor, slowDown } from "./outcomes.ts";

const MAX_TRIES = 3;

const capabilityOf = ({ settings }: Identity, { skill }: StoredTask) =>
  skill ? settings.get().capability(skill) : undefined;

export function endpointOf({ settings }: Identity, capability: ServedCapability): Endpoint {
  const { service } = settings.get().config.modules;
  return {
    url: capability.url,
    timeout_ms: capability.timeout_ms ?? service.timeout_ms,
    token_file: capability.token_file ?? service.token_file,
  };
}

export async function sendCall(
  identity: Identity,
  { local }: ServedCapability,
  call: ServiceCall,
): Promise<ServiceAnswer> {
  const sentAt = identity.store.now();
  const answer = await (local && isBeyondReach(call)
    ? callThroughListener(identity, call)
    : callService(call));
  if (answer !== "accepted") answer.ms = identity.store.now() - sentAt;
  return answer;
}

export async function askService(identity: Identity, task: StoredTask): Promise<ServiceAnswer> {
  const capability = capabilityOf(identity, task);
  const [opening] = identity.content.of(task).history;
  if (!capability || capability.paused || !opening) return outcomeOfFailure("unreachable");
  let args = readCall(opening)?.args;
  if (capability.accepts_files) {
    const files = await stageFiles(identity, task, opening.parts);
    if (!Array.isArray(files)) return files;
    // Set even when empty, so that a caller cannot hand the service links of its own.
    args = { ...(args as JsonObject), files };
  }
  return sendCall(
    identity,
    capability,
    serviceCallFor(identity, task, endpointOf(identity, capability), args),
  );
}

/** In a commit: applies what the service said, which may be too late, or call for another try. */
export function settleCall(identity: Identity, task: StoredTask, answer: ServiceAnswer): StoredTask {
  if (isTerminal(task.state))
    return answer === "accepted" ? task : recordLateResult(identity, task, answer.effect, answer.body);
  const capability = capabilityOf(identity, task);
  if (answer === "accepted") {
    const { service } = identity.settings.get().config.modules;
    return slowDown(identity, task, "expire", capability?.callback_timeout_ms ?? service.callback_timeout_ms);
  }
  const tries = task.notes.tries ?? 1;
  // That a retry did not run says nothing about the try before it.
  const outcome: Outcome =
    tries > 1 && answer.effect === "UNAVAILABLE"
      ? { ...answer, effect: "UNVERIFIED", retryAfterMs: undefined }
      : answer;
  const worthRetrying = outcome.effect === "UNVERIFIED" && outcome.reason !== "result_too_large";
  if (!capability?.idempotent || !worthRetrying || tries >= MAX_TRIES)
    return endWith(identity, task, outcome);
  return slowDown(identity, identity.tasks.note(task, { tries: tries + 1 }), "retry", backoffMs(tries));
}

/** In the commit that admits the call. Resolves to the task once the service's answer is on disk. */
export function startCall(identity: Identity, task: StoredTask): Promise<StoredTask> {
  const { store, inflight, alarm, tasks } = identity;
  const run = async () => {
    try {
      // The commits queued with this one go first, and no request leaves before they are all on disk.
      await Promise.resolve();
      const answer = await askService(identity, task);
      return await store.commit(() => {
        inflight.requestClosed(task);
        return settleCall(identity, tasks.latest(task), answer);
      });
    } catch (error) {
      // The alarm will find the task running with no request, and end it.
      logFault("call_not_settled", error, { task: taskReference(task.id, task.peer) });
      inflight.requestClosed(task);
      return task;
    }
  };
  inflight.requestOpened(task);
  return new Promise((resolve) =>
    store.afterCommit(() => {
      alarm.armBy(store.now() + LEASE_MS);
      resolve(run());
    }),
  );
}

export async function retryCall(
  identity: Identity,
  job: IdentityJobs["retry"],
  attempt: number,
): Promise<Settle> {
  const task = identity.tasks.numbered(job.task);
  if (isTerminal(task.state)) return () => {};
  // The config may have changed while the retry waited.
  const mayRun = attempt === 1 && capabilityOf(identity, task)?.idempotent;
  const answer = mayRun ? await askService(identity, task) : outcomeOfFailure("interrupted");
  return () => void settleCall(identity, identity.tasks.latest(task), answer);
}

/** Ends the calls whose request died with an earlier life of the object, and keeps watch over the rest. */
export function recoverCalls(identity: Identity): void {
  const { store, tasks, inflight, alarm } = identity;
  for (const task of tasks.running()) {
    if (inflight.hasRequest(task)) store.afterCommit(() => alarm.armBy(store.now() + LEASE_MS));
    else settleCall(identity, task, outcomeOfFailure("interrupted"));
  }
}
