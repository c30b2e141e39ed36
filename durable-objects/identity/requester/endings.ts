// The ways in which a requester's task ends: with the provider's result, or without one.
import { STATE_OF_EFFECT } from "../../../src/protocol/outcome.ts";
import { type VerifiedReceipt, verifyTask } from "../../../src/protocol/receipt.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { foldEntries, statusOf } from "../../../src/protocol/task-content.ts";
import type { State } from "../../../src/protocol/task-state.ts";
import type { Identity } from "../context.ts";
import { evidenceName } from "../peer-book.ts";
import { lane } from "../tasks/lanes.ts";
import { advance, type Change } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { noticeOn } from "../tasks/view.ts";
import { isStock } from "./links.ts";

/** Checks the receipt against the requester's own copy as this change will leave it. */
function checkReceipt(identity: Identity, task: StoredTask, change: Change): VerifiedReceipt | undefined {
  const { history, artifacts } = foldEntries(identity.content.of(task), [{ ...change, seq: 0, at: 0 }]);
  const metadata = { ...change.facts, "anet.skill": task.skill ?? undefined, "anet.salts": change.salts };
  const status = statusOf(change.state ?? task.state, 0, undefined);
  try {
    const verified = verifyTask(
      { id: task.id, history, artifacts, metadata, status },
      identity.peers.keysOf(task.peer),
    );
    const { iss, sub } = verified.claims;
    // A key that was retired before the task began cannot have signed for it, whatever chain it names.
    const keyIsCurrent = verified.history.events.length >= (task.notes.knownKeyEvents ?? 1);
    return iss === task.peer && sub === identity.self.get().aid && keyIsCurrent ? verified : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

function close(
  identity: Identity,
  task: StoredTask,
  type: "anet.result.accepted" | "anet.delegation.abandoned",
  receipt?: VerifiedReceipt,
): StoredTask {
  for (const laneOf of [lane.messages, lane.cancel, lane.look]) identity.outbox.clear(laneOf(task));
  identity.chain.append(type, {
    task: task.id,
    peer: evidenceName(task.peer),
    skill: task.skill ?? undefined,
    state: task.state,
    effect_status: task.facts["anet.effect_status"],
    reason: task.facts["anet.reason"],
    receipt_verified: task.facts["anet.receipt_verified"],
    // The provider's chain as it signed it: this is what makes the requester its witness.
    witnessed: receipt && { ...receipt.claims.chain, record: receipt.claims.record },
  });
  return task;
}

export function acceptResult(identity: Identity, task: StoredTask, change: Change): StoredTask {
  const isRefusal = change.state === "rejected" && change.facts?.["anet.receipt"] === undefined;
  const receipt = isStock(task) || isRefusal ? undefined : checkReceipt(identity, task, change);
  const verdict = isStock(task) || isRefusal ? "unknown" : receipt ? "verified" : "unverified";
  const ended = advance(identity, task, {
    ...change,
    facts: {
      ...change.facts,
      "anet.delivery": "delivered",
      "anet.delivery_error": undefined,
      "anet.receipt_verified": verdict,
    },
  });
  if (receipt) {
    identity.peers.pin(receipt.history);
    // Only a receipt shows that an address really is that AID's. The row also makes the peer a known one.
    const [{ url = null }, known] = [task.notes, identity.peers.get(task.peer)];
    if (!known.id || (url && !known.url)) identity.peers.update(task.peer, { url });
  }
  return close(identity, ended, "anet.result.accepted", receipt);
}

function abandon(
  identity: Identity,
  task: StoredTask,
  state: State,
  text: string,
  facts: Change["facts"],
): StoredTask {
  const ended = advance(identity, task, {
    state,
    notice: noticeOn(task, text),
    facts: { ...facts, "anet.receipt_verified": "unknown" },
  });
  return close(identity, ended, "anet.delegation.abandoned");
}

/** The task may have reached its provider, and nothing more can be learned of it. */
export const giveUp = (
  identity: Identity,
  task: StoredTask,
  reason: string,
  why: string,
  state = STATE_OF_EFFECT.UNVERIFIED,
): StoredTask =>
  abandon(
    identity,
    task,
    state,
    `${why} Nobody knows whether the task took effect; do not send it again as if it had not.`,
    {
      "anet.effect_status": "UNVERIFIED",
      "anet.reason": reason,
      "anet.delivery": task.notes.remote ? "delivered" : "unknown",
    },
  );

/** The task certainly never reached its provider. */
export const endUndelivered = (
  identity: Identity,
  task: StoredTask,
  reason: string,
  why: string,
  state = STATE_OF_EFFECT.UNAVAILABLE,
): StoredTask =>
  abandon(identity, task, state, `${why} The task did not run; it is safe to send it again.`, {
    "anet.effect_status": "UNAVAILABLE",
    "anet.reason": reason,
    "anet.delivery": "undeliverable",
  });
