// An identity that wakes from a backup cannot know what it did afterwards, so it does none of it again.

import { notInArray, sql } from "drizzle-orm";
import type { HoldKey } from "../../src/operations/ledger.ts";
import { holdIdOf } from "../../src/protocol/authorization.ts";
import { agentUrl } from "../../src/protocol/ids.ts";
import { canonicalJson } from "../../src/protocol/json.ts";
import { notVerified, Refusal } from "../../src/protocol/refusal.ts";
import { type DeclaredRestoration, isOwnersWord, type Restoration } from "../../src/protocol/restoration.ts";
import { isoTime } from "../../src/protocol/time.ts";
import type { Restored } from "../runtime/custody/steps.ts";
import { unclaimed } from "../runtime/holds.ts";
import { changeSettings } from "./configure.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "./context.ts";
import { changeHosting } from "./hosting.ts";
import { LISTING_LANE } from "./listing.ts";
import { movePlaces } from "./market/node-moves.ts";
import { moveTo } from "./moving.ts";
import { ledgers } from "./payments/schema.ts";
import { isPaid } from "./payments/settlement.ts";
import { endWith } from "./provider/outcomes.ts";
import { giveUp } from "./requester/endings.ts";
import { planSync } from "./requester/sync.ts";
import { jobs, tasks } from "./schema.ts";
import { lane } from "./tasks/lanes.ts";
import type { StoredTask } from "./tasks/task-table.ts";

const [UNDECLARED, DECLARED] = ["undeclared_restores", "declared_restores"];
const REASON = "restored";

/** The jobs that concern nothing else on the node. The rest stay behind when the identity moves. */
const MOVABLE: (keyof IdentityJobs)[] = [
  "list",
  "expire",
  "push",
  "cancel",
  "sync",
  "keys",
  "announce",
  "pay",
  "overdue",
  "moved",
  "news",
  "locate",
  "copyFile",
  "dropFile",
  "dropEarly",
  "purge",
  "listen",
];

const undeclared = ({ store }: Identity) => store.read<Restoration[]>(UNDECLARED) ?? [];
export const declaredRestores = ({ store }: Identity) => store.read<DeclaredRestoration[]>(DECLARED) ?? [];

function* openTasks(identity: Identity): Generator<StoredTask> {
  const open = identity.store.db.select({ n: tasks.n }).from(tasks).where(sql`phase <> 'running'`).all();
  yield* identity.tasks.running();
  for (const { n } of open) yield identity.tasks.numbered(n);
}

/** A conversation that only waits stays open. Whatever was running, or about to be sent, ends. */
function settle(identity: Identity, task: StoredTask, movedFrom: string | undefined): void {
  const isSending = identity.outbox.pending(lane.messages(task)) > 0;
  if (task.role === "provider") {
    if (!(task.skill || task.phase === "slow" || isSending || (movedFrom && isPaid(task)))) return;
    identity.outbox.clear(lane.messages(task));
    endWith(identity, task, { effect: "UNVERIFIED", reason: REASON });
  } else if (isSending) {
    giveUp(identity, task, REASON, "The identity was restored from a backup made while this was being sent.");
  } else {
    // Its provider may have pushed to the life that was lost, or push to a former address.
    const url = task.notes.url ?? (movedFrom && agentUrl(movedFrom, task.peer));
    planSync(identity, identity.tasks.note(task, { url, pushed: false }), 0);
  }
}

function moveIn(identity: Identity, origin: string, movedFrom: string): void {
  const { db } = identity.store;
  db.delete(jobs).where(notInArray(jobs.kind, MOVABLE)).run();
  // Its credits stay on the former node's ledger, which must hear of its rotations.
  if (movedFrom !== origin) db.insert(ledgers).values({ origin: movedFrom }).onConflictDoNothing().run();
  if (movedFrom !== origin) movePlaces(identity, "", movedFrom);
  moveTo(identity, origin);
  // Unlike a former domain, the former node is still someone else's address.
  changeHosting(identity, { status: "active", invited: false, formerOrigins: [] });
}

export function resumeIdentity(identity: Identity, { name, origin, takenAt, movedFrom }: Restored): void {
  const { store, chain, outbox, hosting } = identity;
  if (hosting.get().status === "removed") {
    // It may have left after the hub's snapshot.
    outbox.schedule(LISTING_LANE, "depart", { aid: name, origin, wasListed: false }, store.now());
    return;
  }
  if (identity.self.get().aid !== name) throw notVerified(`The backup is not one of ${name}.`);
  const restored = {
    aid: name,
    chain: chain.head(),
    backup_at: isoTime(takenAt),
    restored_at: isoTime(store.now()),
  };
  store.write(UNDECLARED, [...undeclared(identity), restored]);
  chain.append("anet.node.restored", restored);
  for (const task of openTasks(identity)) settle(identity, task, movedFrom);
  if (movedFrom) moveIn(identity, origin, movedFrom);
  else moveTo(identity, origin);
  // The card is signed anew, and dated later than any that directories have.
  changeSettings(identity, {});
}

export function claimHolds(identity: Identity, doubtful: HoldKey[]): HoldKey[] {
  const sales = Array.from(openTasks(identity), ({ notes }) => notes.sale?.hold?.authorization ?? []).flat();
  return unclaimed(identity.store, doubtful, sales.map(holdIdOf));
}

export const restoreHandlers = {
  "backup.identity": ({ snapshots }, { cursor }) => snapshots.page("owner", cursor),

  "restore.undeclared": (identity) => ({ restores: undeclared(identity) }),

  "restore.declare": (identity, declared) => {
    const { store, self, chain } = identity;
    const { owner_key: _key, signature: _signature, ...restored } = declared;
    const waiting = undeclared(identity);
    const others = waiting.filter((one) => canonicalJson(one) !== canonicalJson(restored));
    if (others.length === waiting.length)
      throw new Refusal("not_found", "No such restore waits to be declared.");
    if (!isOwnersWord(declared, self.get().history)) throw notVerified("The signature is not the owner's.");
    store.write(UNDECLARED, others);
    store.write(DECLARED, [...declaredRestores(identity), declared]);
    return { record: chain.append("anet.identity.restored", declared) };
  },
} satisfies IdentityHandlers;
