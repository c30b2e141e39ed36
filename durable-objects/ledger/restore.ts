// The ledger's snapshot is a backup's last, so it may know of payments that their objects' snapshots do not.
import { and, between, eq, gte, inArray, lte, max } from "drizzle-orm";
import type { HoldKey } from "../../src/operations/ledger.ts";
import { MINUTE_MS } from "../../src/protocol/time.ts";
import type { Restored } from "../runtime/custody/steps.ts";
import type { Hold } from "./books.ts";
import type { Ledger } from "./context.ts";
import { holds, journal } from "./schema.ts";

const RESTORED_THROUGH = "restored_through";

/** The backup was dated by another machine's clock. */
const CLOCK_MARGIN_MS = 10 * MINUTE_MS;

export function markRestored({ store }: Ledger): void {
  store.write(
    RESTORED_THROUGH,
    store.db
      .select({ seq: max(journal.seq) })
      .from(journal)
      .get()?.seq ?? 0,
  );
}

const restoredThrough = ({ store }: Ledger): number => store.read<number>(RESTORED_THROUGH) ?? 0;

/** An object stores its intent first, so only a hold placed during the backup can be unknown to its object. */
export const holdsInDoubt = (ledger: Ledger, _none: HoldKey[], { takenAt }: Restored): HoldKey[] =>
  ledger.store.db
    .select({ id: holds.id, purpose: holds.purpose })
    .from(journal)
    .innerJoin(holds, eq(holds.id, journal.ref))
    .where(
      and(
        eq(journal.kind, "hold"),
        eq(holds.state, "held"),
        gte(journal.at, takenAt - CLOCK_MARGIN_MS),
        lte(journal.seq, restoredThrough(ledger)),
      ),
    )
    .all();

/** Such an ending is what really happened, so it stands against a restored object that wants the other. */
export function endedBeforeRestore(ledger: Ledger, { id, payer }: Hold): boolean {
  const ending = and(
    eq(journal.payer, payer ?? ""),
    between(journal.seq, 1, restoredThrough(ledger)),
    eq(journal.ref, id),
    inArray(journal.kind, ["capture", "release"]),
  );
  return ledger.store.db.select({ seq: journal.seq }).from(journal).where(ending).get() !== undefined;
}
