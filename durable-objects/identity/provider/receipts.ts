// A receipt says what its evidence record says. So a task's row keeps only the signature and the chain's
// head, a tenth of the receipt, and the rest is put together again when it is asked for.
import { taskReference } from "../../../src/protocol/ids.ts";
import { REWARD_KEY } from "../../../src/protocol/job.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import type { TreeHead } from "../../../src/protocol/merkle.ts";
import { assembleReceipt, type ReceiptClaims, resultCommitments } from "../../../src/protocol/receipt.ts";
import { SECOND_MS } from "../../../src/protocol/time.ts";
import type { Identity } from "../context.ts";
import { keysAsOf } from "../keys.ts";
import { paymentClaim } from "../payments/settlement.ts";
import type { StoredTask } from "../tasks/task-table.ts";

/** Stored signatures cover what this returns, so a new claim must come from the record's `data`. */
const claimsOf = (
  { self }: Identity,
  task: StoredTask,
  { id, data }: { id: string; data: JsonObject },
  chain: TreeHead,
) =>
  ({
    ...data,
    peer: undefined,
    iss: self.get().aid,
    sub: task.peer,
    iat: Math.floor(task.statusAt / SECOND_MS),
    chain,
    record: id,
  }) as unknown as ReceiptClaims;

/** Records how a task ended, and signs a receipt over that and over the chain that now holds it. */
export function issueReceipt(identity: Identity, task: StoredTask): StoredTask {
  const { artifacts, history, salts } = identity.content.of(task);
  if (!salts?.result) throw new Error(`Task ${task.n} has lost its salts.`);
  const data = {
    task: taskReference(task.id, task.peer),
    peer: task.peer,
    skill: task.skill ?? undefined,
    state: task.state,
    effect_status: task.facts["anet.effect_status"],
    reason: task.facts["anet.reason"],
    request: task.notes.request,
    payment: paymentClaim(task),
    reward: task.facts[REWARD_KEY],
    ...resultCommitments(salts.result, artifacts, history),
  };
  const id = identity.chain.append(task.skill ? "anet.capability.effect" : "anet.delegation.ended", data);
  const head = identity.chain.head();
  const self = identity.self.get();
  const receipt = self.signReceipt(claimsOf(identity, task, { id, data }, head));
  const signed = {
    ...head,
    keyEvents: self.history.events.length,
    signature: receipt.slice(receipt.lastIndexOf(".") + 1),
  };
  return { ...task, receipt, signed };
}

/** The receipt that the identity issued for a task, if it did. */
export function ownReceiptOf(identity: Identity, task: StoredTask): string | undefined {
  if (task.receipt || !task.signed) return task.receipt;
  const { size, root, keyEvents, signature } = task.signed;
  const claims = claimsOf(identity, task, identity.chain.record(size - 1), { size, root });
  return assembleReceipt(keysAsOf(identity.store, keyEvents), claims, signature);
}
