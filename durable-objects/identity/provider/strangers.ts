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

/** Admits a record that is no task. A stranger's comes out of `strangers_per_day`, as its tasks do. */
export function admitRecord(identity: Identity, caller: Caller, { open, closed, full }: Door): void {
  const standing = standingOf(identity, caller);
  if (isListed(standing)) return;
  if (standing === "deny" || !open) throw new Refusal("conflict", closed);
  const { tallies, settings, store } = identity;
  const usedUp = dayWaitMs(
    tallies.get(tallyKey.strangers),
    settings.get().inbound.strangers_per_day,
    store.now(),
  );
  const problem = usedUp > 0 ? "The other side takes no more from strangers today (UTC)." : full();
  if (problem) throw new Refusal("conflict", problem);
  tallies.countNow(tallyKey.strangers);
}
