import type { Output } from "../operations/index.ts";
import type { ConfigChange } from "../protocol/config-rules.ts";
import { counted, oneLine, print } from "./output.ts";
import type { IdentitySession } from "./session.ts";

const shown = (value: unknown): string => (value === null ? "none" : JSON.stringify(value));

export const describeChanges = (changes: ConfigChange[]): string[] =>
  changes.map((change) => `  ${oneLine(`${change.field}  ${shown(change.old)} → ${shown(change.new)}`)}`);

type Planned = Output<"config.apply">;

/** Deleting content takes a yes of its own. */
export async function confirmChanges(me: IdentitySession, title: string, planned: Planned): Promise<void> {
  if (planned.changes.length > 0) await me.confirm([title, ...describeChanges(planned.changes)]);
  const lost = [
    planned.expiring > 0 && `the content of ${counted(planned.expiring, "ended task")}`,
    planned.expiring_logs > 0 && counted(planned.expiring_logs, "closed negotiation log"),
  ].filter(Boolean);
  if (lost.length > 0)
    await me.confirm(`This deletes ${lost.join(" and ")} now, for good. The evidence stays.`);
}

/** Asks the node what would change, has that confirmed, and then makes the change. */
export async function confirmAndApply(
  me: IdentitySession,
  title: string,
  apply: (dryRun: boolean) => Promise<Planned>,
): Promise<void> {
  const planned = await apply(true);
  if (planned.changes.length === 0) return print(planned, () => "Nothing to change.");
  await confirmChanges(me, title, planned);
  print(await apply(false), ({ changes }) => `Made ${counted(changes.length, "change")}, live from now.`);
}
