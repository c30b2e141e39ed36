// What a task's first message and its later ones share.

import type { Input } from "../../../src/operations/index.ts";
import type { Task } from "../../../src/protocol/a2a.ts";
import { explainRefusal, type Refused } from "../../../src/protocol/admission.ts";
import { ANONYMOUS } from "../../../src/protocol/ids.ts";
import { statusOf } from "../../../src/protocol/task-content.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Identity } from "../context.ts";
import type { Progress } from "../payments/selling.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf, noticeOn, viewOf } from "../tasks/view.ts";
import { registerPush } from "./push.ts";

export type Send = Input<"a2a.send">;

/** A refusal is shown as a task, but none is stored. */
export function refusedTask(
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

export function withPush(
  identity: Identity,
  task: StoredTask,
  { configuration, version }: Send,
  call: Call,
): StoredTask {
  const config = configuration?.taskPushNotificationConfig;
  return config ? registerPush(identity, task, { config, version }, call).task : task;
}

export function showProgress(identity: Identity, { task, outcome }: Progress, { configuration }: Send) {
  return outcome && !configuration?.returnImmediately
    ? async () => viewOf(identity, await outcome, configuration)
    : viewOf(identity, task, configuration);
}
