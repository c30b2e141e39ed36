import { isListed } from "../../../src/protocol/admission.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { dayWaitMs } from "../../../src/protocol/tally.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity } from "../context.ts";
import { standingOf } from "./admit.ts";
import { tallyKey } from "./tallies.ts";

interface Door {
  /** Whether the operator has invited this from strangers at all. */
  open: boolean;
  /** The same words for a denied peer, which must not learn that it is. */
  closed: string;
  /** Why there is no room for a stranger's. */
  full(): string | undefined;
}

const isUsedUp = ({ tallies, settings, store }: Identity, key: string): boolean =>
  dayWaitMs(tallies.get(key), settings.get().inbound.strangers_per_day, store.now()) > 0;

/** Admits a record that is no task. A stranger's comes out of `strangers_per_day`, as its tasks do. */
export function admitRecord(identity: Identity, caller: Caller, { open, closed, full }: Door): void {
  const standing = standingOf(identity, caller);
  if (isListed(standing)) return;
  if (standing === "deny" || !open) throw new Refusal("conflict", closed);
  const problem = isUsedUp(identity, tallyKey.strangers)
    ? "The other side takes no more from strangers today (UTC)."
    : full();
  if (problem) throw new Refusal("conflict", problem);
  identity.tallies.countNow(tallyKey.strangers);
}

/**
 * Strangers' reads and repeats have a daily count of their own, so that polling shuts nobody out. Past it they
 * are still answered, since one stranger must not keep another from a result.
 */
export function affordsNonce(identity: Identity, caller: Caller): boolean {
  if (caller.role !== "peer" || isListed(standingOf(identity, caller))) return true;
  if (isUsedUp(identity, tallyKey.strangersReads)) return false;
  identity.tallies.countNow(tallyKey.strangersReads);
  return true;
}
