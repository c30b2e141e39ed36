import { taskReference } from "../../../src/protocol/ids.ts";
import { resultCommitments } from "../../../src/protocol/receipt.ts";
import { SECOND_MS } from "../../../src/protocol/time.ts";
import type { Identity } from "../context.ts";
import { paymentClaim } from "../payments/settlement.ts";
import type { StoredTask } from "../tasks/task-table.ts";

/** Records how a task ended, and signs a receipt over that and over the chain that now holds it. */
export function issueReceipt(identity: Identity, task: StoredTask): StoredTask {
  const { chain, self } = identity;
  const { artifacts, history, salts } = identity.content.of(task);
  if (!salts?.result) throw new Error(`Task ${task.n} has lost its salts.`);
  const outcome = {
    task: taskReference(task.id, task.peer),
    skill: task.skill ?? undefined,
    state: task.state,
    effect_status: task.facts["anet.effect_status"] as string | undefined,
    reason: task.facts["anet.reason"] as string | undefined,
    request: task.notes.request,
    payment: paymentClaim(task),
    ...resultCommitments(salts.result, artifacts, history),
  };
  const record = chain.append(task.skill ? "anet.capability.effect" : "anet.delegation.ended", {
    ...outcome,
    peer: task.peer,
  });
  const { aid, signReceipt } = self.get();
  const iat = Math.floor(task.statusAt / SECOND_MS);
  const receipt = signReceipt({ iss: aid, sub: task.peer, iat, ...outcome, chain: chain.head(), record });
  return { ...task, facts: { ...task.facts, "anet.receipt": receipt } };
}
