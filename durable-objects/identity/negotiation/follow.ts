// The identity's copy of each live session: its row, its evidence and its task in the inbox.
import { eq } from "drizzle-orm";
import type { Negotiation } from "../../../src/operations/anp.ts";
import type { Message } from "../../../src/protocol/a2a.ts";
import { vendorPeer } from "../../../src/protocol/anp/negotiation.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { deriveTaskId } from "../../../src/protocol/ids.ts";
import { requestCommitment } from "../../../src/protocol/receipt.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { announce } from "../announce.ts";
import type { Identity } from "../context.ts";
import { offerToAgent } from "../provider/arrivals.ts";
import { advance, openTask } from "../tasks/lifecycle.ts";
import { planPurgeOf } from "../tasks/retention.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { messageOn } from "../tasks/view.ts";
import { negotiations } from "./schema.ts";

const stored = ({ store }: Identity, id: string): Negotiation | undefined =>
  store.db.select().from(negotiations).where(eq(negotiations.id, id)).get()?.latest;

export function findNegotiation(identity: Identity, id: string): Negotiation {
  const found = stored(identity, id);
  if (found) return found;
  throw new Refusal(
    "not_found",
    `This identity has no negotiation ${id}, or its log has been deleted. List them with: postern anp sessions`,
  );
}

/** The node's own words, never the vendor's: an agent reads its inbox as things to do. */
const noticeOf = ({ id, event_count }: Negotiation): Message["parts"] => [
  { text: `Negotiation ${id} is at event ${event_count}. Read it with: postern anp status ${id}` },
  { data: { anp_session: id, event_count } },
];

const noticeId = ({ id, event_count }: Negotiation): string => `${id}-${event_count}`;

function openInboxTask(identity: Identity, session: Negotiation, id: string, origin: string): StoredTask {
  const message: Message = { messageId: noticeId(session), role: "ROLE_USER", parts: noticeOf(session) };
  const salts = { request: randomId(), result: randomId() };
  return openTask(identity, {
    id,
    message,
    salts,
    role: "provider",
    peer: vendorPeer(session.vendor.agent_id),
    contextId: null,
    skill: null,
    trust: "peer",
    state: "submitted",
    phase: "open",
    notes: { origin, request: requestCommitment(salts.request, message) },
  });
}

/** The task waits for the agent after the vendor's moves, and for input after the buyer's. No webhook answers it. */
function showInInbox(identity: Identity, session: Negotiation, vendorMoved: boolean, origin: string): void {
  const id = deriveTaskId(vendorPeer(session.vendor.agent_id), identity.self.get().aid, session.id);
  const known = identity.tasks.find("provider", id);
  const task = known ?? openInboxTask(identity, session, id, origin);
  if (isTerminal(task.state)) return;
  if (session.status === "closed") {
    advance(identity, task, { state: "completed" });
  } else if (vendorMoved) {
    const messages = [messageOn(task, "ROLE_USER", noticeOf(session), noticeId(session))];
    offerToAgent(
      identity,
      known ? advance(identity, task, { state: "working", messages }) : task,
      noticeId(session),
    );
  } else if (task.state !== "input-required") {
    advance(identity, task, { state: "input-required" });
  }
}

/** News may come twice or late, by outbox and with the answer to the buyer's own move. */
export function follow(identity: Identity, session: Negotiation, origin: string): void {
  const { id, event_count, chain_head, status, offer, acceptance } = session;
  const before = stored(identity, id);
  if (before && before.event_count >= event_count) return;
  identity.store.db
    .insert(negotiations)
    .values({ id, latest: session })
    .onConflictDoUpdate({ target: negotiations.id, set: { latest: session } })
    .run();

  const about = { session: id, peer: vendorPeer(session.vendor.agent_id) };
  identity.chain.append("anet.negotiation.head", { ...about, event_count, chain_head, status });
  if (acceptance && !before?.acceptance)
    identity.chain.append("anet.negotiation.accepted", { ...about, ...acceptance });
  if (offer?.actor === "vendor_agent" && offer.seq !== before?.offer?.seq && !offer.declined && !acceptance) {
    const { event_hash, expires_at } = offer;
    announce(identity, "negotiation.offer", {
      ...about,
      offer: event_hash,
      expires_at,
      command: `postern anp accept ${id}`,
    });
  }
  if (session.closed_at)
    planPurgeOf(identity, { statusAt: Date.parse(session.closed_at), publicCall: false });
  showInInbox(identity, session, session.vendor_seq !== before?.vendor_seq, origin);
}
