// The requester's copy of a task changes in one way: by absorbing what the provider shows of its own.

import * as z from "zod";
import type { Artifact, Message, Task } from "../../../src/protocol/a2a.ts";
import { canonicalJson, type JsonObject } from "../../../src/protocol/json.ts";
import { EFFECT_STATUSES } from "../../../src/protocol/outcome.ts";
import { SESSION_ENDS_AT } from "../../../src/protocol/post.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { ArtifactChange, Content } from "../../../src/protocol/task-content.ts";
import { isTerminal, stateOf, stateSeqOf } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { followPayment } from "../payments/following.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { idsOf } from "../tasks/view.ts";
import { acceptResult, giveUp } from "./endings.ts";
import { isStock } from "./links.ts";

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

/** The provider's metadata that the requester repeats. It is stored in clear, so each value is bounded. */
const providerFacts = z.object({
  "anet.reason": lenient(z.string().max(64)),
  "anet.effect_status": lenient(z.enum(EFFECT_STATUSES)),
  "anet.retry_after_ms": lenient(z.int().min(0)),
  "anet.receipt": lenient(z.string().max(32_768)),
  "anet.held": lenient(z.boolean()),
  [SESSION_ENDS_AT]: lenient(z.iso.datetime({ precision: 3 })),
});
const NO_FACTS = Object.fromEntries(Object.keys(providerFacts.shape).map((key) => [key, undefined]));

const providerSalts = lenient(z.object({ request: z.string().max(64), result: z.string().max(64) }));

/** Only what was added to an artifact is stored again, so that a streamed one takes linear space. */
function artifactChanges(known: Artifact[], shown: Artifact[]): ArtifactChange[] {
  const byId = new Map(known.map((artifact) => [artifact.artifactId, artifact]));
  return shown.flatMap((artifact) => {
    const old = byId.get(artifact.artifactId);
    if (!old) return artifact;
    const grew =
      canonicalJson({ ...artifact, parts: artifact.parts.slice(0, old.parts.length) }) === canonicalJson(old);
    if (!grew) return artifact;
    return artifact.parts.length > old.parts.length
      ? { ...artifact, parts: artifact.parts.slice(old.parts.length), append: true }
      : [];
  });
}

const isReply = ({ role }: Message): boolean => role === "ROLE_AGENT";

function contentChange(task: StoredTask, content: Content, remote: Task): Change {
  const { message } = remote.status;
  // A stock server may say its piece in the status alone. A node's notices are no part of the conversation.
  const shown = [...(remote.history ?? []), ...(message && isStock(task) ? [message] : [])];
  // Each side chooses its own message ids, so the two may well meet.
  const known = new Set(content.history.filter(isReply).map(({ messageId }) => messageId));
  const fresh = shown
    .filter(isReply)
    .filter(({ messageId }) => !known.has(messageId) && known.add(messageId));
  const isNewNotice =
    message && !known.has(message.messageId) && message.messageId !== content.statusMessage?.messageId;
  const artifacts = artifactChanges(content.artifacts, remote.artifacts ?? []);
  return {
    messages: fresh.length > 0 ? fresh.map((reply) => ({ ...reply, ...idsOf(task) })) : undefined,
    notice: isNewNotice ? { ...message, ...idsOf(task) } : undefined,
    artifacts: artifacts.length > 0 ? artifacts : undefined,
  };
}

/** Whether the provider's history, cut to its latest messages, may have left out one that is new here. */
export function hasGap(identity: Identity, task: StoredTask, remote: Task): boolean {
  if (task.skill || !remote.metadata?.["anet.history_omitted"]) return false;
  const lastKnown = identity.content.of(task).history.findLast(isReply);
  return !remote.history?.filter(isReply).some(({ messageId }) => messageId === lastKnown?.messageId);
}

/** In a commit. `delivery` is what this exchange changed about the task's delivery, if anything. */
export function absorb(
  identity: Identity,
  task: StoredTask,
  remote: Task,
  delivery?: JsonObject,
): StoredTask {
  const stock = isStock(task);
  if (remote.id !== (stock ? (task.notes.remote?.id ?? remote.id) : task.id)) {
    return giveUp(identity, task, "bad_answer", "The other side answered with another task.");
  }
  const seq = stock ? 0 : stateSeqOf(remote);
  const seen = task.notes.remote;
  // A question that a message on its way will answer is no longer open.
  const stillSending = delivery
    ? delivery["anet.delivery"] === "queued"
    : identity.outbox.pending(lane.messages(task)) > 0;
  // A refusal has no sequence number, since the provider stored nothing. A copy that was seen before
  // counts again if its state was held back.
  const isOld = seen && (seq < seen.seq || (seq === seen.seq && !delivery && seen.state === task.state));
  if (seq > 0 && isOld) return delivery ? advance(identity, task, { facts: delivery }) : task;

  const change = contentChange(task, identity.content.of(task), remote);
  const statusAt = stock ? remote.status.timestamp?.slice(0, 64).toWellFormed() : undefined;
  // A stock server may acknowledge an answer while it still shows the question.
  const unmoved = stock && !change.messages && seen?.state === stateOf(remote) && seen.statusAt === statusAt;
  const state = (stillSending || unmoved) && !isTerminal(stateOf(remote)) ? task.state : stateOf(remote);
  if (state !== task.state || change.messages || change.notice) change.state = state;
  // The question may have been stored while its state was held back.
  const { message: asked } = remote.status;
  if (asked && state !== task.state && !change.messages) change.notice ??= { ...asked, ...idsOf(task) };
  if (seq === 0 && seen?.state === stateOf(remote) && !change.state && !change.artifacts && !delivery)
    return task;

  change.notes = {
    remote: { id: remote.id, contextId: remote.contextId, seq, state: stateOf(remote), statusAt },
  };
  change.facts = {
    ...(!stock && { ...NO_FACTS, ...providerFacts.parse(remote.metadata ?? {}) }),
    ...delivery,
  };
  const priced = stock ? change : followPayment(identity, task, remote, change, stillSending);
  try {
    if (!isTerminal(state)) return advance(identity, task, priced);
    return acceptResult(identity, task, {
      ...priced,
      salts: providerSalts.parse(remote.metadata?.["anet.salts"]),
    });
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "too_large")) throw error;
    return giveUp(identity, task, "result_too_large", error.message);
  }
}
