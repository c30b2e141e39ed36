// What `status` says of the plan's limits: for the whole node to its admin, else for the current identity.
import { totalUsage, type Usage } from "../operations/usage.ts";
import { FREE_ROWS_PER_DAY, FREE_STORAGE_BYTES } from "../protocol/platform-limits.ts";
import { Refusal } from "../protocol/refusal.ts";
import { globals } from "./arguments.ts";
import { hint } from "./output.ts";
import { asIdentity, asNodeAdmin } from "./session.ts";

export type ScopedUsage = Usage & { scope: "node" | "identity"; free_rows_per_day: number };

async function ofNode(node: string): Promise<Usage> {
  const admin = await asNodeAdmin(node);
  const pages = [await admin.run("node.usage", {})];
  for (let after = pages[0]?.next; after; after = pages.at(-1)?.next)
    pages.push(await admin.run("node.usage", { after }));
  return totalUsage(pages);
}

async function ofIdentity(node: string): Promise<Usage | undefined> {
  const me = asIdentity();
  return me.node === node ? me.run("identity.usage", {}) : undefined;
}

/** Anyone may ask whether a node is serving, so having no key for it is no failure. */
function unlessKeyless(error: unknown): undefined {
  if (!(error instanceof Refusal) || error.code === "unavailable") throw error;
  if (error.code !== "forbidden" && error.code !== "not_found") hint(`Usage is not shown. ${error.message}`);
}

export async function usageAt(node: string): Promise<ScopedUsage | undefined> {
  const whole = globals.id || process.env.POSTERN_TOKEN ? undefined : await ofNode(node).catch(unlessKeyless);
  const usage = whole ?? (await ofIdentity(node).catch(unlessKeyless));
  return usage && { scope: whole ? "node" : "identity", ...usage, free_rows_per_day: FREE_ROWS_PER_DAY };
}

const share = (used: number, limit: number): string => `${Math.floor((100 * used) / limit)}%`;
const grouped = (count: number): string => count.toLocaleString("en");

export const usageFields = ({
  scope,
  storage_bytes,
  rows_written_today: rows,
  outbox,
  stuck,
}: ScopedUsage) => ({
  "usage of": scope === "node" ? "the whole node" : "this identity alone",
  storage: `${(storage_bytes / 1e6).toFixed(1)} MB, ${share(storage_bytes, FREE_STORAGE_BYTES)} of the free plan's`,
  "rows today": `at least ${grouped(rows)}, ${share(rows, FREE_ROWS_PER_DAY)} of the free plan's ${grouped(FREE_ROWS_PER_DAY)}`,
  outbox: `${outbox} waiting, ${stuck} stuck`,
});
