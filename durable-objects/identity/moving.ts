// When the node gets a new origin: a later card, and word of it to the identity's peers.
import { and, isNotNull, like, sql } from "drizzle-orm";
import type { Settle } from "../runtime/outbox.ts";
import { askAsPeer } from "./as-peer.ts";
import { changeSettings } from "./configure.ts";
import type { Identity, IdentityJobs } from "./context.ts";
import { changeHosting } from "./hosting.ts";
import { queueNews, untilHeard } from "./news.ts";
import { cardOf } from "./profile.ts";
import { requesterOrigin } from "./provider/push.ts";
import { isStock } from "./requester/links.ts";
import { planSync } from "./requester/sync.ts";
import { peers } from "./schema.ts";

const FORMER_ORIGINS_KEPT = 8;

/** The origin of each peer that holds the old address, as far as the identity can tell, by AID. */
function peersToTell(identity: Identity): Map<string, string> {
  const requesters = identity.tasks.open("provider").flatMap((task) => {
    const origin = task.notes.pushConfigs && requesterOrigin(identity, task);
    return origin ? [[task.peer, origin] as const] : [];
  });
  const addressed = and(like(peers.id, "aid%"), isNotNull(peers.url), sql`${peers.list} IS NOT 'deny'`);
  const pinned = identity.store.db.select().from(peers).where(addressed).all();
  return new Map([...requesters, ...pinned.map(({ id, url }) => [id, new URL(String(url)).origin] as const)]);
}

/** A configured origin outranks any request's, since Workers and objects get a new one at different times. */
export function moveTo(identity: Identity, requested?: string): void {
  const { env, hosting, outbox, store, tasks } = identity;
  const { origin: old, formerOrigins, status } = hosting.get();
  const origin = env.POSTERN_PUBLIC_ORIGIN ? new URL(env.POSTERN_PUBLIC_ORIGIN).origin : requested;
  if (!origin || !old || origin === old || status === "removed") return;

  const former = [old, ...formerOrigins.filter((other) => other !== origin)].slice(0, FORMER_ORIGINS_KEPT);
  changeHosting(identity, { origin, formerOrigins: former });
  // The card is dated later than any that names the old origin, and relisted.
  changeSettings(identity, {});
  // Left to the alarm, which starts them a batch at a time.
  for (const [aid, at] of peersToTell(identity))
    outbox.schedule(`moved:${aid}`, "moved", { aid, origin: at }, store.now() + 1);
  queueNews(identity, "address");
  // Each look at a provider's copy also tells it where to push from now on.
  for (const task of tasks.open("requester"))
    if (task.notes.url && task.notes.remote && !isStock(task)) planSync(identity, task, 1);
}

export function sendMove(identity: Identity, peer: IdentityJobs["moved"], attempt: number): Promise<Settle> {
  const card = cardOf(identity, identity.hosting.get().origin, false);
  // The peer may itself have moved since.
  const { url } = identity.peers.get(peer.aid);
  const to = url ? { ...peer, origin: new URL(url).origin } : peer;
  return untilHeard(askAsPeer(identity, to, "peers.moved", { card }), attempt);
}
