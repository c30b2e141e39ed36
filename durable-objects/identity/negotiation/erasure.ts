// A live session's log is the buyer's content, though the Vendor object keeps it.
import { eq, min, sql } from "drizzle-orm";
import type { Negotiation } from "../../../src/operations/anp.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import { callObject } from "../../runtime/call-object.ts";
import { fromNode } from "../../runtime/caller.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { dropHeld, listHeld } from "./held.ts";
import { negotiations } from "./schema.ts";

/** Null for a deal too. Its log is the only record of the terms, so it stays until the operator deletes it. */
const closedAt = sql<
  string | null
>`iif(${negotiations.latest} ->> '$.acceptance' IS NULL, ${negotiations.latest} ->> '$.closed_at', NULL)`;

/** All of them, or those that closed with no deal by that time. */
export function negotiationsOf({ store }: Identity, closedBy?: number): Negotiation[] {
  const closed = closedBy === undefined ? undefined : sql`${closedAt} <= ${isoTime(closedBy)}`;
  const rows = store.db.select().from(negotiations).where(closed).all();
  return rows.map(({ latest }) => latest);
}

export function firstClosedAt({ store }: Identity): number | undefined {
  const at = store.db
    .select({ at: min(closedAt) })
    .from(negotiations)
    .get()?.at;
  return at ? Date.parse(at) : undefined;
}

export function eraseNegotiations(identity: Identity, sessions: Negotiation[], buyer: string): void {
  if (sessions.length === 0) return;
  const { store, outbox } = identity;
  const ids = new Set(sessions.map(({ id }) => id));
  for (const held of listHeld(identity)) if (ids.has(held.session)) dropHeld(identity, held, "discarded");
  outbox.fromAlarm(() => {
    for (const { id, vendor } of sessions) {
      store.db.delete(negotiations).where(eq(negotiations.id, id)).run();
      outbox.add(`erase:${id}`, "eraseLog", { vendor: vendor.agent_id, session: id, buyer });
    }
  });
}

export async function eraseLog(
  { env }: Identity,
  { vendor, ...key }: IdentityJobs["eraseLog"],
): Promise<Settle> {
  await callObject(env, vendor, "vendor.buyer_erase", fromNode(""), key);
  return () => {};
}
