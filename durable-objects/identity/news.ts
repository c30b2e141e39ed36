// Word of the identity's new keys or address. Any request of a peer carries its key history.
import { eq } from "drizzle-orm";
import { backoffMs, type Settle } from "../runtime/outbox.ts";
import { askAsPeer, wasRefused } from "./as-peer.ts";
import type { Identity, IdentityJobs } from "./context.ts";
import { engagements, memberships } from "./market/schema.ts";
import { followAgain, followedBy } from "./social/follows.ts";

/** With doubling waits of an hour at most, about a week. */
const NEWS_ATTEMPTS = 180;

type Hearer = IdentityJobs["news"];

/** A refusal is an answer too. */
export async function untilHeard(telling: Promise<unknown>, attempt: number): Promise<Settle> {
  const unheard = await telling.then(
    () => false,
    (error) => !wasRefused(error),
  );
  return () => (unheard && attempt < NEWS_ATTEMPTS ? { retryInMs: backoffMs(attempt) } : undefined);
}

/** Tells the subnets and the followed agents. A job needs no address, so it hears only of keys. */
export function queueNews(identity: Identity, changed: "keys" | "address"): void {
  const { store, outbox } = identity;
  const engaged = (role: "owner" | "worker") =>
    store.db.select().from(engagements).where(eq(engagements.role, role)).all();
  const joined = store.db.select().from(memberships).all();
  const hearers: Hearer[] = [
    ...joined.map(({ subnet, origin }): Hearer => ({ kind: "subnet", id: subnet, origin })),
    ...engaged("owner").map(({ id }): Hearer => ({ kind: "subnet", id })),
    ...followedBy(identity).map((id): Hearer => ({ kind: "followed", id })),
    ...(changed === "keys" ? engaged("worker") : []).map(
      ({ id, origin }): Hearer => ({ kind: "job", id, origin: origin ?? undefined }),
    ),
  ];
  // Left to the alarm, which starts them a batch at a time.
  for (const to of hearers) outbox.schedule(`news:${to.origin ?? ""}/${to.id}`, "news", to, store.now() + 1);
}

export function sendNews(identity: Identity, { kind, id, origin }: Hearer, attempt: number): Promise<Settle> {
  const node = identity.hosting.get().origin;
  const where = { origin, ownOrigin: node };
  const tell = {
    job: () => askAsPeer(identity, where, "job.get", { id }),
    subnet: () => askAsPeer(identity, where, "subnet.announce", { id, node }),
    followed: () => followAgain(identity, id, node),
  };
  return untilHeard(tell[kind](), attempt);
}
