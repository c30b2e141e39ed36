// Following a peer to a new address. Whoever brings the card, only its signature and its date count.
import { eq } from "drizzle-orm";
import { lookUp } from "../../../src/directory/search.ts";
import { fetchRemoteCard } from "../../../src/outbound/remote-card.ts";
import { type AgentCard, type CardIdentity, verifyCard } from "../../../src/protocol/card.ts";
import { agentUrl } from "../../../src/protocol/ids.ts";
import { extendsHistory } from "../../../src/protocol/key-history.ts";
import { signedAddress } from "../../../src/protocol/listing.ts";
import { notVerified, Refusal } from "../../../src/protocol/refusal.ts";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import { readDirectory } from "../../runtime/directory.ts";
import { callerReach, operatorReach } from "../../runtime/env.ts";
import type { JobRow } from "../../runtime/job-table.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "../context.ts";
import { rememberLedger } from "../payments/ledgers.ts";
import { ledgers } from "../payments/schema.ts";
import { lane } from "../tasks/lanes.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { isStock } from "./links.ts";
import { planSync } from "./sync.ts";

const AT_MOST_EVERY_MS = MINUTE_MS;
/** Of a message, a cancel or a look that gets no answer. */
const FIRST_LOOK_AT_ATTEMPT = 2;

interface SignedAddress extends CardIdentity {
  url: string;
}

function addressIn(card: AgentCard, aid: string): SignedAddress {
  const signer = verifyCard(card);
  if (signer?.aid !== aid) throw notVerified(`The card is not that of ${aid}.`);
  return { ...signer, url: agentUrl(signedAddress(card, signer).origin, aid) };
}

function isToBeFollowed({ peers, env }: Identity, { aid, url, history, updated_at }: SignedAddress): boolean {
  const { list, cardAt, url: pinnedUrl } = peers.get(aid);
  const pinned = peers.keysOf(aid);
  const isLatest = updated_at > (cardAt ?? 0) || (updated_at === cardAt && url === pinnedUrl);
  // The peer chose this address, not the operator.
  const mayCall = list !== "deny" && !urlProblem(url, callerReach(env));
  return isLatest && mayCall && (!pinned || extendsHistory(history, pinned));
}

/** In a commit. Returns false, having written nothing, if the identity holds no other address for the peer. */
function follow(identity: Identity, address: SignedAddress): boolean {
  const { peers, tasks, outbox, store, chain, hosting } = identity;
  if (!isToBeFollowed(identity, address)) return false;
  const { aid } = address;
  const { origin } = new URL(address.url);
  const url = origin === hosting.get().origin ? undefined : address.url;
  const isStale = (held: string | null | undefined): held is string => Boolean(held) && held !== url;
  const stale = tasks.open("requester", aid).filter(({ notes }) => isStale(notes.url));
  const [old] = [peers.get(aid).url, stale[0]?.notes.url].filter(isStale);
  if (!old) return false;
  // Each move adds to the evidence, so a peer cannot make them at any rate that it likes.
  if (!peers.isDue(`move ${aid}`, AT_MOST_EVERY_MS))
    throw new Refusal("unavailable", "A move was followed under a minute ago; send this one again later.");

  peers.update(aid, { url: url ?? null, cardAt: address.updated_at });
  peers.pin(address.history);
  chain.append("anet.peer.moved", { peer: aid, origin });
  const from = eq(ledgers.origin, new URL(old).origin);
  if (url && store.db.select().from(ledgers).where(from).get()) rememberLedger(identity, url);
  for (const task of stale) {
    const moved = tasks.note(task, { url });
    outbox.hurry(lane.messages(task));
    outbox.hurry(lane.cancel(task));
    if (task.notes.remote) planSync(identity, moved, 1);
  }
  return true;
}

/** In a commit: looks for the provider's new address, at most once a minute. */
export function planLookFor(
  { outbox, store, peers }: Identity,
  task: StoredTask,
  at: "card" | "directory",
): void {
  if (isStock(task) || !task.notes.url || !peers.isDue(`${at} ${task.peer}`, AT_MOST_EVERY_MS)) return;
  outbox.schedule(`locate:${task.peer}`, "locate", { task: task.n, at }, store.now() + 1);
}

/** Follows each job that is put off: a provider that does not answer may have moved. */
export function lookForSilentProvider(identity: Identity, { kind, payload, attempts }: JobRow): void {
  if (attempts >= FIRST_LOOK_AT_ATTEMPT && ["deliver", "cancel", "sync"].includes(kind))
    planLookFor(identity, identity.tasks.numbered((payload as { task: number }).task), "directory");
}

async function findAddress(identity: Identity, task: StoredTask, at: IdentityJobs["locate"]["at"]) {
  const { env, peers } = identity;
  const { card } = await (at === "card"
    ? fetchRemoteCard(String(task.notes.url), operatorReach(env))
    : readDirectory(env, (db) => lookUp(db, task.peer)));
  const address = card && addressIn(card, task.peer);
  // A directory may lag, so its card must be later than the operator's own word on the address.
  const { url, listedAt } = peers.get(task.peer);
  const givenAt = at === "card" ? 0 : (url === task.notes.url && listedAt) || task.createdAt;
  return address && address.updated_at > givenAt ? address : undefined;
}

export async function locateProvider(identity: Identity, job: IdentityJobs["locate"]): Promise<Settle> {
  // The delivery that prompted this look goes on, and prompts another.
  const address = await findAddress(identity, identity.tasks.numbered(job.task), job.at).catch(
    () => undefined,
  );
  return () => void (address && follow(identity, address));
}

export const moveNewsHandlers = {
  "peers.moved": (identity, { card }, call) => {
    const address = addressIn(card, call.caller.id);
    if (call.caller.history && !extendsHistory(address.history, call.caller.history))
      throw notVerified("The card is signed by a retired key.");
    // A replay is no later than itself, so its nonce needs no row. The answer never says whether the peer is known.
    if (follow(identity, address)) call.takeNonce();
    else call.leaveNoTrace();
    return {};
  },
} satisfies IdentityHandlers;
