import { Option } from "commander";
import { wholeNumber } from "./arguments.ts";
import { hint } from "./output.ts";

export const limitOption = (fallback: number): Option =>
  new Option("--limit <count>", "show at most this many").argParser(wholeNumber(1)).default(fallback);

/** Up to `limit` items from a listing that gives the newest first. It says so if there may be more. */
export async function newest<Item>(
  limit: number,
  pageSize: number,
  fetchPage: (page: { limit: number; before?: number }) => Promise<{ items: Item[]; next?: number }>,
): Promise<Item[]> {
  const found: Item[] = [];
  let before: number | undefined;
  do {
    const { items, next } = await fetchPage({ limit: Math.min(pageSize, limit - found.length), before });
    found.push(...items);
    before = next;
  } while (before !== undefined && found.length < limit);
  if (before !== undefined) hint(`These are the newest ${limit}; raise --limit to look further back.`);
  return found;
}
