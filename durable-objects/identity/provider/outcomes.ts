// What becomes of a task once its service or webhook has answered, or failed to.
import type { ServiceCall } from "../../../src/outbound/service.ts";
import { resultArtifact } from "../../../src/protocol/capability-call.ts";
import { TEXT_SKILL } from "../../../src/protocol/card.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { agentUrl, taskReference } from "../../../src/protocol/ids.ts";
import { explainOutcome, type Outcome, STATE_OF_EFFECT } from "../../../src/protocol/outcome.ts";
import { commitment } from "../../../src/protocol/receipt.ts";
import { operatorReach } from "../../runtime/env.ts";
import { watchService } from "../alerts.ts";
import { callbackToken } from "../authenticate.ts";
import type { Identity } from "../context.ts";
import { presentOrigin } from "../hosting.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { noticeOn } from "../tasks/view.ts";

export interface Endpoint {
  url: string;
  timeout_ms: number;
  token_file?: string;
}

export function serviceCallFor(
  identity: Identity,
  task: Pick<StoredTask, "id" | "skill" | "trust" | "peer"> & { notes: { origin: string } },
  endpoint: Endpoint,
  body: unknown,
): ServiceCall {
  return {
    url: endpoint.url,
    token: endpoint.token_file && identity.settings.get().tokens[endpoint.token_file],
    timeoutMs: endpoint.timeout_ms,
    reach: operatorReach(identity.env),
    taskId: task.id,
    capability: task.skill ?? TEXT_SKILL,
    caller: task.trust === "local" ? undefined : task.peer,
    callback: {
      url: `${agentUrl(presentOrigin(identity, task.notes.origin), identity.self.get().aid)}calls/${task.id}`,
      token: callbackToken(identity, task.id),
    },
    body,
  };
}

export function endWith(identity: Identity, task: StoredTask, outcome: Outcome): StoredTask {
  const explanation = explainOutcome(outcome);
  const change: Change = {
    state: STATE_OF_EFFECT[outcome.effect],
    notice: explanation ? noticeOn(task, explanation) : undefined,
    artifacts: outcome.body === undefined ? undefined : [resultArtifact(outcome.body, outcome.raw)],
    facts: {
      "anet.effect_status": outcome.effect,
      "anet.reason": outcome.reason,
      "anet.retry_after_ms": outcome.retryAfterMs,
    },
  };
  if (!task.skill) return advance(identity, task, change);

  change.notes = { upstream: { status: outcome.status, ms: outcome.ms } };
  change.serviceError = outcome.error;
  const ended = identity.stats.counting(() => advance(identity, task, change));
  watchService(identity, ended, task.skill);
  return ended;
}

/** The task stays `working` until a job in its deadline lane, or a callback, says otherwise. */
export function slowDown(
  identity: Identity,
  task: StoredTask,
  next: "expire" | "retry",
  inMs: number,
): StoredTask {
  const slow = task.phase === "slow" ? task : advance(identity, task, { state: "working", phase: "slow" });
  if (slow.skill) identity.inflight.slowed(slow);
  identity.outbox.schedule(lane.deadline(slow), next, { task: slow.n }, identity.store.now() + inMs);
  return slow;
}

/** A result that comes after the task ended without one is evidence, once, and reopens nothing. */
export function recordLateResult(
  identity: Identity,
  task: StoredTask,
  effect: string,
  result: unknown,
): StoredTask {
  if (task.notes.lateResult || task.facts["anet.effect_status"] !== "UNVERIFIED" || effect === "UNVERIFIED")
    return task;
  identity.chain.append("anet.capability.late_result", {
    task: taskReference(task.id, task.peer),
    peer: task.peer,
    skill: task.skill ?? undefined,
    effect_status: effect,
    result: commitment(identity.content.of(task).salts?.result ?? randomId(), { late: result }),
  });
  return identity.tasks.note(task, { lateResult: true });
}
