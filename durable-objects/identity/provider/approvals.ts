// The queue of strangers' tasks that wait for the operator, under the policy `approve`.

import { asc, sql } from "drizzle-orm";
import { textOf } from "../../../src/protocol/a2a.ts";
import { isForQueue } from "../../../src/protocol/admission.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { HOUR_MS, isoTime } from "../../../src/protocol/time.ts";
import { announce } from "../announce.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { moveOn } from "../messaging/arrive.ts";
import { lapsesAt } from "../messaging/notify.ts";
import { kindOf } from "../messaging/posts.ts";
import { tasks } from "../schema.ts";
import { lane } from "../tasks/lanes.ts";
import { advance } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { noticeOn, viewOf } from "../tasks/view.ts";

const PREVIEW_LENGTH = 500;

const NOTICES = {
  approval_expired: "The other side's operator did not approve the task in time, and it did not run.",
  not_approved: "The other side's operator declined the task, and it did not run.",
  declined: "The other side's agent declined it.",
  notice_expired: "The other side did not answer it in time.",
};

export function holdTask(identity: Identity, task: StoredTask): void {
  const { outbox, settings } = identity;
  const heldMs = Math.ceil(settings.get().inbound.pending.ttl_hours * HOUR_MS);
  const expiresAt = Math.min(task.createdAt + heldMs, lapsesAt(task));
  outbox.schedule(lane.deadline(task), "expire", { task: task.n }, expiresAt);
  announce(identity, "inbound.held", {
    task: task.id,
    requester: task.peer,
    expires_at: isoTime(expiresAt),
    command: `postern inbound approve ${task.id}`,
  });
}

export const turnAway = (identity: Identity, task: StoredTask, reason: keyof typeof NOTICES): StoredTask =>
  advance(identity, task, {
    state: "rejected",
    notice: noticeOn(task, NOTICES[reason]),
    facts: { "anet.reason": reason },
  });

function heldTask({ tasks }: Identity, id: string): StoredTask {
  const task = tasks.find("provider", id);
  if (task?.phase !== "held") throw new Refusal("task_not_found", `No task ${id} waits for approval.`);
  return task;
}

export const approvalHandlers = {
  "inbound.list": (identity, _input, { caller }) => {
    const { db } = identity.store;
    const numbers = db
      .select({ n: tasks.n })
      .from(tasks)
      .where(sql`${tasks.phase} = 'held'`)
      .orderBy(asc(tasks.n))
      .all();
    const pending = numbers.map(({ n }) => {
      const task = identity.tasks.numbered(n);
      const opening = caller.role === "operator" ? identity.content.of(task).history[0] : undefined;
      return {
        id: task.id,
        requester: task.peer,
        received_at: isoTime(task.createdAt),
        expires_at: isoTime(identity.outbox.dueAt(lane.deadline(task)) ?? task.createdAt),
        bytes: task.contentBytes,
        preview: opening && textOf(opening.parts).slice(0, PREVIEW_LENGTH).toWellFormed(),
      };
    });
    return { pending };
  },

  "inbound.approve": (identity, { id }) => {
    const task = heldTask(identity, id);
    identity.chain.append("anet.delegation.approved", { task: id, peer: task.peer });
    return viewOf(identity, moveOn(identity, task, isForQueue(kindOf(task)) ? "notify" : "deliver"));
  },

  "inbound.reject": (identity, { id }) =>
    viewOf(identity, turnAway(identity, heldTask(identity, id), "not_approved")),
} satisfies IdentityHandlers;
