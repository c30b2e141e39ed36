// Jobs and subnets stay with their node. When it gets a new origin, the old one says so with each answer.
import { and, eq, isNull, sql } from "drizzle-orm";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import { callerReach } from "../../runtime/env.ts";
import { applyConfig } from "../configure.ts";
import type { Identity } from "../context.ts";
import { rememberLedger } from "../payments/ledgers.ts";
import { ledgers } from "../payments/schema.ts";
import { engagements, memberships } from "./schema.ts";

/** `from` is empty for the identity's own node. */
export function movePlaces({ store: { db } }: Identity, from: string, to: string): void {
  const isThere = from ? eq(engagements.origin, from) : isNull(engagements.origin);
  db.update(engagements)
    .set({ origin: to })
    .where(and(isThere, eq(engagements.role, "worker")))
    .run();
  db.run(sql`UPDATE OR REPLACE ${memberships} SET origin = ${to} WHERE origin = ${from}`);
}

/** This widens nothing: the old origin could already say of anyone that they are a member. */
function moveDoors(identity: Identity, from: string, to: string): void {
  const { inbound } = identity.settings.get();
  const isThere = ({ at }: { at?: string }) => at !== undefined && new URL(at).origin === from;
  if (!inbound.subnets.some(isThere)) return;
  const subnets = inbound.subnets.map((allowed) => (isThere(allowed) ? { ...allowed, at: to } : allowed));
  applyConfig(identity, { inbound: { ...inbound, subnets } }, { dry_run: false });
}

export async function followNode(identity: Identity, from: string, to: string): Promise<void> {
  const { store, peers, hosting, env } = identity;
  if (to === hosting.get().origin || urlProblem(to, callerReach(env))) return;
  // A door's move adds to the evidence, so a node cannot make them at any rate that it likes.
  if (!peers.isDue(`node ${from}`, MINUTE_MS)) return;
  await store.commit(() => {
    if (hosting.get().status === "removed") return;
    movePlaces(identity, from, to);
    moveDoors(identity, from, to);
    if (store.db.select().from(ledgers).where(eq(ledgers.origin, from)).get()) rememberLedger(identity, to);
  });
}
