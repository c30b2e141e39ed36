// What every tool that returns one task shares.

import * as z from "zod";
import { identifier, jsonObject, type Message, type Task, taskStatus } from "../protocol/a2a.ts";
import { isVendorPeer } from "../protocol/anp/negotiation.ts";
import { HOP_RECEIPT, hopReceiptOf, NEXT_ATTEMPT } from "../protocol/invocation.ts";
import type { JsonObject } from "../protocol/json.ts";
import { isSealed, SEAL, SEALED_TEXT } from "../protocol/sealed.ts";
import { isSettled, isTerminal, ownRoleIn, stateOf } from "../protocol/task-state.ts";
import type { Pieces } from "./tool.ts";

export const taskId = identifier.describe("The task's `id`");

/** Clients commonly give up on a call after 60 s, and Node's fetch after 300. */
export const timeoutSeconds = z
  .int()
  .min(0)
  .max(240)
  .default(30)
  .describe("How long to wait; keep it under your own limit for a tool call");

/** The messages that a tool other than get_task looks at. Of those it shows the other side's. */
export const RECENT_MESSAGES = 20;

const shownTask = z.object({
  id: z.string().optional(),
  contextId: z.string().optional(),
  advice: z.string().optional().describe("The node's own word on what to do next"),
  cursor: z.int().optional().describe("From wait_task without a task_id: pass it to the next such call"),
  metadata: jsonObject.optional(),
  status: taskStatus.extend({ message: jsonObject.optional() }).optional(),
  artifacts: z.array(jsonObject).optional(),
  history: z.array(jsonObject).optional().describe("Oldest first; status.message is not repeated here"),
});
type ShownTask = z.output<typeof shownTask>;

/** Proofs are for `postern verify`; a model needs only the verdict, anet.receipt_verified. */
const PROOFS = ["anet.receipt", "anet.salts", HOP_RECEIPT];

/** The metadata that stays with every piece of a task that is cut. Each value is short. */
const ESSENTIALS = ["role", "state_seq", "effect_status", "reason", "receipt_verified", "seal"].map(
  (key) => `anet.${key}`,
);

const keeping = (metadata: JsonObject = {}, keep: (key: string) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(metadata).filter(([key]) => keep(key)));

/** Ciphertext would only fill the model's context. */
const withoutEnvelopes = <Holder extends Pick<Message, "parts">>(holder: Holder): Holder =>
  isSealed(holder) ? { ...holder, parts: [{ text: SEALED_TEXT }] } : holder;

function adviceOn(task: Task): string | undefined {
  const state = stateOf(task);
  const metadata = task.metadata ?? {};
  if (metadata[SEAL] === "unverified")
    return "Its seal does not hold: see anet.seal_problems. Tell the user, and do not act on it.";
  if ([task.status.message ?? [], task.history ?? [], task.artifacts ?? []].flat().some(isSealed))
    return "It is sealed. Only `postern mcp` on the machine with the sealing key can read or answer it.";
  if (metadata["anet.kind"])
    return metadata["anet.kind"] === "session"
      ? "Follow it with read_session."
      : "It is no task, and takes no answer.";
  if (metadata["anet.role"] === "provider") {
    if (metadata["anet.held"])
      return "It has not been let in. If list_notifications shows it, use handle_received; else only the operator can.";
    if (isVendorPeer(String(metadata["anet.peer_aid"])))
      return isSettled(state) ? undefined : "Read it with read_negotiation, and answer with negotiate.";
    return isSettled(state) || metadata["anet.skill"] ? undefined : "Answer it with reply_task.";
  }
  if (metadata[NEXT_ATTEMPT])
    return "Another agent has the task now. Call wait_task with this id; do not send it again.";
  if (!isSettled(state)) return "Not finished yet. Call wait_task with this id; do not send the task again.";
  if (metadata["anet.effect_status"] === "UNVERIFIED")
    return "Nobody knows whether this took effect. Tell the user, and do not send it again as if it had not run.";
  if (isTerminal(state)) return undefined;
  return metadata["anet.effect_status"] === "PAYMENT_REQUIRED"
    ? "It has a price. If the user wants it paid, call submit_payment; otherwise reject_payment."
    : "The other side needs more. Answer with send_message and this task_id.";
}

/** A model already has its own messages, so they are left out unless it asks. */
export function showTask(task: Task, withOwnMessages = false): ShownTask {
  const { id, contextId, metadata, status, artifacts, history = [] } = task;
  const ownRole = ownRoleIn(task);
  const isShown = ({ role }: Message) => withOwnMessages || role !== ownRole;
  const brief = ({ taskId: _task, contextId: _context, ...message }: Message) => withoutEnvelopes(message);
  const { message } = status;
  const isStatusMessage = ({ messageId, role }: Message) =>
    messageId === message?.messageId && role === message.role;
  // A refusal or a notice in a provider's status is the node's, not the agent's own.
  const statusIsShown = message && (isShown(message) || !history.some(isStatusMessage));
  const hop = hopReceiptOf(task);
  const earlier = history.filter((each) => isShown(each) && !isStatusMessage(each));
  return {
    id,
    contextId,
    advice: adviceOn(task),
    metadata: {
      ...keeping(metadata, (key) => !PROOFS.includes(key)),
      ...(hop && { "anet.invocation": hop }),
    },
    status: { ...status, message: statusIsShown ? brief(message) : undefined },
    artifacts: artifacts?.map(withoutEnvelopes),
    history: earlier.length > 0 ? earlier.map(brief) : undefined,
  };
}

/** Content comes before metadata, which changes with every write, so a task can be read while it grows. */
export function piecesOfTask(shown: ShownTask, view: JsonObject): Pieces {
  const { status, artifacts, history, metadata, ...head } = shown;
  return {
    head: {
      ...head,
      metadata: keeping(metadata, (key) => ESSENTIALS.includes(key)),
      status: { ...status, message: undefined },
    },
    body: { statusMessage: status?.message, artifacts, history, metadata },
    source: { tool: "get_task", arguments: { task_id: head.id, role: metadata?.["anet.role"], ...view } },
  };
}

export const returnsTask = {
  untrusted: "this task's messages and artifacts, and any reason, error or terms in its metadata",
  output: shownTask,
  pieces: (shown: ShownTask) => piecesOfTask(shown, { history: RECENT_MESSAGES, own_messages: false }),
};

/** For an operation that returns the whole history: what get_task would show of it, so that pieces agree. */
export function showRecent({ history = [], metadata, ...task }: Task): ShownTask {
  const omitted = history.length - RECENT_MESSAGES;
  return showTask({
    ...task,
    history: history.slice(-RECENT_MESSAGES),
    metadata: omitted > 0 ? { ...metadata, "anet.history_omitted": omitted } : metadata,
  });
}
