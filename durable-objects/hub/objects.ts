// The list of every object on the node, and what is done to them all: a backup, a restore, a new secret.
import { asc, gt, max, ne } from "drizzle-orm";
import type { HoldKey } from "../../src/operations/ledger.ts";
import { type ObjectRef, THE_HUB, THE_LEDGER } from "../../src/protocol/backup.ts";
import { checkProof } from "../runtime/custody/proof.ts";
import { callStep, checkSameSecret, type Restored } from "../runtime/custody/steps.ts";
import type { Hub, HubHandlers } from "./context.ts";
import { refuseIfRemoved } from "./identities.ts";
import { identities, objects } from "./schema.ts";
import { startReindex } from "./upkeep.ts";

const REWRAPPED_AT_ONCE = 25;

function enrol({ store }: Hub, object: ObjectRef): void {
  store.db.insert(objects).values(object).onConflictDoNothing().run();
}

const objectsAfter = ({ store }: Hub, after: number, limit: number) =>
  store.db
    .select()
    .from(objects)
    .where(gt(objects.n, after))
    .orderBy(asc(objects.n))
    .limit(limit)
    .all()
    .map(({ n, ...object }) => ({ n, object }));

const lastObject = ({ store }: Hub): number =>
  store.db
    .select({ n: max(objects.n) })
    .from(objects)
    .get()?.n ?? 0;

/** The hub's snapshot is the earliest, and the hub decides standing, so each identity is told its own again. */
export function resumeHub(hub: Hub, { origin }: Restored): void {
  const { store, outbox } = hub;
  const hosted = store.db.select().from(identities).where(ne(identities.status, "removed")).all();
  for (const { aid } of hosted) outbox.schedule(`tell:${aid}`, "tell", { aid, origin }, store.now() + 1);
  startReindex(hub, origin);
}

/** The hub opens last, so no object will ever end these. */
export function releaseUnclaimed({ outbox }: Hub, doubtful: HoldKey[]): HoldKey[] {
  outbox.fromAlarm(() => {
    for (const release of doubtful) outbox.add(`hold:${release.id}`, "endHold", { release });
  });
  return doubtful;
}

export const objectHandlers = {
  "object.enrol": (hub, { object, fingerprint }) => {
    // An object founded under the old secret might come after the last re-wrapping.
    checkSameSecret(hub.env, fingerprint);
    enrol(hub, object);
    return {};
  },

  "backup.objects": (hub, { after, limit }) => ({ objects: objectsAfter(hub, after, limit) }),

  "backup.read": (hub, { proof, object, cursor }) => {
    checkProof(hub.env, proof);
    const objects = lastObject(hub);
    // In this same commit, so that `objects` ends where the snapshot's own list does.
    if (object.kind === "hub") return { objects, read: hub.snapshots.page("admin", cursor) };
    return async () => ({ objects, read: await callStep(hub.env, object, "custody.read", { cursor }) });
  },

  "secret.rewrap": (hub, { fingerprint, after }) => {
    checkSameSecret(hub.env, fingerprint);
    const listed = objectsAfter(hub, after, REWRAPPED_AT_ONCE);
    const batch = listed.length > 0 ? listed.map(({ object }) => object) : [THE_LEDGER, THE_HUB];
    return async () => {
      await Promise.all(batch.map((object) => callStep(hub.env, object, "custody.rewrap", { fingerprint })));
      return { rewrapped: batch.length, next: listed.at(-1)?.n };
    };
  },

  "identity.adopt": (hub, { proof, aid, name }) => {
    checkProof(hub.env, proof);
    refuseIfRemoved(hub, aid);
    hub.store.db
      .insert(identities)
      .values({ aid, name, createdAt: hub.store.now() })
      .onConflictDoNothing()
      .run();
    enrol(hub, { kind: "identity", name: aid });
    return {};
  },
} satisfies HubHandlers;
