// A hold for each seat, which is paid to its worker or given back.
import { purposeOfJob } from "../../src/protocol/job.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "../runtime/call-object.ts";
import { endHold, type HoldEnding } from "../runtime/holds.ts";
import type { Settle } from "../runtime/outbox.ts";
import { pinnedFor } from "../runtime/visitors.ts";
import { changePosting, type Pool } from "./context.ts";

/** With no `payee`, the hold is released. */
export function queueHoldEnding(pool: Pool, slot: number, payee?: string): void {
  const { id: job, holds, paid } = pool.posting.get();
  const id = holds[slot];
  if (!id) return;
  const key = { id, purpose: purposeOfJob(job) };
  changePosting(pool, { holds: holds.with(slot, null), paid: payee ? { ...paid, [payee]: id } : paid });
  pool.outbox.add(`hold:${id}`, "endHold", payee ? { capture: { ...key, payee } } : { release: key });
}

/** The ledger keeps no keys of an agent that has no account yet, so a retired one could spend a first reward. */
async function showKeysToLedger({ env, store }: Pool, aid: string): Promise<void> {
  const keys = pinnedFor(store, aid);
  if (!keys) return;
  const asWorker = { credential: { kind: "peer", aid, keys }, origin: "" } as const;
  await callObject(env, THE_NODE, "ledger.account", asWorker, {}).catch((error) => {
    // It has later ones.
    if (!(error instanceof Refusal && error.code === "unauthorized")) throw error;
  });
}

export async function endReward(pool: Pool, ending: HoldEnding): Promise<Settle> {
  if ("capture" in ending && ending.capture.payee) await showKeysToLedger(pool, ending.capture.payee);
  return endHold(pool, ending);
}
