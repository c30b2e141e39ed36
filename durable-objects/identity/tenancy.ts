// Suspension by the node's admin, and removal by the operator.
import { isNotNull, sql } from "drizzle-orm";
import { inDirectory } from "../../src/directory/database.ts";
import { withdrawCard } from "../../src/directory/feed.ts";
import type { OperationOf } from "../../src/operations/index.ts";
import { identitySuspended, noSuchIdentity, Refusal } from "../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "../runtime/call-object.ts";
import { type Caller, fromNode } from "../runtime/caller.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "./context.ts";
import { changeHosting } from "./hosting.ts";
import { LISTING_LANE, relist } from "./listing.ts";
import { windingUp } from "./market/engagements.ts";
import { eraseNegotiations, negotiationsOf } from "./negotiation/erasure.ts";
import { isPaid } from "./payments/settlement.ts";
import { tasks } from "./schema.ts";

type Operation = OperationOf<"identity">;

/** A suspended identity's operator can still read what is theirs, close doors, and leave. */
const LEFT_TO_THE_OPERATOR =
  /^(audit\.\w+|backup\.identity|restore\.\w+|task\.(get|list|cancel)|config\.show|identity\.(show|remove)|(token|console)\.(list|revoke)|anp\.(sessions|read|log|disable))$/;

function passesSuspension(operation: Operation, { role }: Caller): boolean {
  // Its keys stay public, so that its receipts can still be checked.
  if (operation === "identity.keys") return true;
  if (role === "operator") return LEFT_TO_THE_OPERATOR.test(operation);
  return role === "service" || (role === "node" && operation !== "identity.card");
}

export function checkStanding({ hosting }: Identity, operation: Operation, caller: Caller): void {
  const { status } = hosting.get();
  if (status === "removed") throw noSuchIdentity();
  if (status === "suspended" && !passesSuspension(operation, caller)) throw identitySuspended();
}

function closeSockets({ store, sockets }: Identity): void {
  store.afterCommit(() => {
    for (const socket of sockets.getWebSockets()) socket.close(1008);
  });
}

function checkMayLeave(identity: Identity, force: boolean): void {
  const open = identity.store.db.select({ n: tasks.n }).from(tasks).where(isNotNull(tasks.phase)).all();
  // Only this object can end its holds, so another's credits would be stuck.
  if (identity.outbox.backlog(["endHold"]) > 0 || open.some(({ n }) => isPaid(identity.tasks.numbered(n))))
    throw new Refusal(
      "conflict",
      "A paid call or an attention fee is still open or being settled. Try again once it has ended. " +
        "Fees end when their notifications are cleared; see: postern notify list",
    );
  if (open.length > 0 && !force) {
    throw new Refusal(
      "conflict",
      `Open tasks: ${open.length}. End or cancel them (see: postern task list), or abandon them with --force.`,
    );
  }
}

/** Every table, so that a later feature's cannot be forgotten here. */
function deleteRows({ store: { db } }: Identity): void {
  const tables = db.all<{ name: string }>(
    sql`SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*'`,
  );
  for (const { name } of tables) db.run(sql`DELETE FROM ${sql.identifier(name)}`);
}

export async function depart(
  { env }: Identity,
  { aid, origin, wasListed }: IdentityJobs["depart"],
): Promise<Settle> {
  await callObject(env, THE_NODE, "identity.forget", fromNode(origin), { aid });
  if (wasListed) await inDirectory(env, (db) => withdrawCard(db, aid));
  return () => {};
}

export const tenancyHandlers = {
  "identity.standing": (identity, { suspended }) => {
    const status = suspended ? "suspended" : "active";
    if (identity.hosting.get().status === status) return {};
    changeHosting(identity, { status });
    identity.chain.append(suspended ? "anet.identity.suspended" : "anet.identity.reinstated", {});
    relist(identity);
    if (suspended) closeSockets(identity);
    return {};
  },

  "identity.remove": (identity, { force }, call) => {
    const { store, self, settings, hosting, outbox } = identity;
    const { aid } = self.get();
    checkMayLeave(identity, force);
    const wasListed = hosting.get().listed || outbox.pending(LISTING_LANE) > 0;
    const sessions = negotiationsOf(identity);
    const notices = windingUp(identity);
    deleteRows(identity);
    outbox.fromAlarm(() => {
      for (const notice of notices) outbox.add(`windUp:${notice.input.id}`, "windUp", notice);
    });
    eraseNegotiations(identity, sessions, aid);
    self.invalidate();
    settings.invalidate();
    changeHosting(identity, { status: "removed", listed: false });
    outbox.schedule(LISTING_LANE, "depart", { aid, origin: call.origin, wasListed }, store.now());
    closeSockets(identity);
    call.leaveNoTrace();
    return { aid, removed: true };
  },
} satisfies IdentityHandlers;
