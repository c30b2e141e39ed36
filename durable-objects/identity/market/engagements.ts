import { and, asc, eq, gt, ne } from "drizzle-orm";
import { randomId } from "../../../src/protocol/crypto.ts";
import { unlessAbsent } from "../../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "../../runtime/call-object.ts";
import { fromNode } from "../../runtime/caller.ts";
import type { Notice } from "../../runtime/notices.ts";
import type { Settle } from "../../runtime/outbox.ts";
import { wasRefused } from "../as-peer.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { type Engagement, engagements } from "./schema.ts";

const RELISTED_AT_ONCE = 25;

/** The random part of a new job's or subnet's id. A retry gets the same one, and nobody else can work it out. */
export const randomPartFor = (
  { vault }: Identity,
  kind: "job" | "subnet",
  retryId: string | undefined,
): string => (retryId === undefined ? randomId() : vault.tag(`${kind}-id`, retryId).slice(0, 32));

export const engagementIn = ({ store }: Identity, id: string): Engagement | undefined =>
  store.db.select().from(engagements).where(eq(engagements.id, id)).get();

/** Says whether the row is new. */
export const engage = ({ store }: Identity, row: typeof engagements.$inferInsert): boolean =>
  store.db.insert(engagements).values(row).onConflictDoNothing().returning().get() !== undefined;

/** For a refusal that follows the writing of a row. Without an answer, the request may have taken effect. */
export const forgetIfRefused =
  ({ store }: Identity, id: string, isNew = true) =>
  async (error: unknown): Promise<never> => {
    if (isNew && wasRefused(error))
      await store.commit(() => store.db.delete(engagements).where(eq(engagements.id, id)).run());
    throw error;
  };

const founded = ({ store }: Identity, after: number, limit = RELISTED_AT_ONCE): Engagement[] =>
  store.db
    .select()
    .from(engagements)
    .where(and(gt(engagements.n, after), ne(engagements.role, "worker")))
    .orderBy(asc(engagements.n))
    .limit(limit)
    .all();

/** What ends each job and subnet of an identity that leaves the node, since nobody else could. */
export const windingUp = (identity: Identity): Notice[] =>
  founded(identity, 0, Number.MAX_SAFE_INTEGER).map(({ id, role }) =>
    role === "owner"
      ? { operation: "subnet.dissolve", input: { id, ended: identity.self.get().aid } }
      : { operation: "job.abandon", input: { id } },
  );

/** The Hub lists the identities, and each of them what it founded, so that a reindex reaches every object. */
export function relistFounded(identity: Identity, origin: string, after = 0): void {
  if (founded(identity, after).length > 0)
    identity.outbox.schedule("founded", "relistFounded", { origin, after }, identity.store.now() + 1);
}

export async function relistSome(
  identity: Identity,
  { origin, after }: IdentityJobs["relistFounded"],
): Promise<Settle> {
  const some = founded(identity, after);
  await Promise.all(
    some.map(({ id, role }) =>
      callObject(
        identity.env,
        THE_NODE,
        role === "owner" ? "subnet.relist" : "job.relist",
        fromNode(origin),
        { id },
      ).catch(unlessAbsent),
    ),
  );
  const last = some.at(-1);
  // A reindex that began meanwhile has put a fresh start in the lane.
  return () => {
    if (last && identity.outbox.attempts("founded") > 0) relistFounded(identity, origin, last.n);
  };
}
