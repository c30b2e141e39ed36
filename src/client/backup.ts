// A backup as a stream of pages, and its way back into a node. The pages hold keys: encrypt them before storing.
import { setTimeout as sleep } from "node:timers/promises";
import type { HoldKey } from "../operations/ledger.ts";
import { type Cursor, type ObjectRef, type SnapshotPage, THE_HUB, THE_LEDGER } from "../protocol/backup.ts";
import { createSigner } from "../protocol/crypto.ts";
import { Refusal } from "../protocol/refusal.ts";
import { declareRestoration } from "../protocol/restoration.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { IdentityClient, NodeClient } from "./client.ts";

/** The node's admin, with the `custodyProof` that it holds the node secret. */
export interface Custodian extends NodeClient {
  proof: string;
}

export interface BackupPage {
  object: ObjectRef;
  version: number;
  /** Among its object's pages. */
  index: number;
  page: string;
}

/** For requests that can be repeated. */
export async function patiently<Value>(
  request: () => Promise<Value>,
  forMs = 30 * SECOND_MS,
): Promise<Value> {
  const deadline = Date.now() + forMs;
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Refusal && error.code === "unavailable") || Date.now() > deadline) throw error;
      await sleep(SECOND_MS);
    }
  }
}

async function* pagesOf(object: ObjectRef, read: (cursor?: Cursor) => Promise<SnapshotPage | null>) {
  let cursor: Cursor | undefined;
  for (let index = 0; index === 0 || cursor; index++) {
    const got = await patiently(() => read(cursor));
    if (!got && index > 0)
      throw new Refusal("conflict", `${object.name} was deleted while it was read. Start again.`);
    if (!got) return;
    yield { object, version: got.version, index, page: got.page } satisfies BackupPage;
    cursor = got.next;
  }
}

export const backUpIdentity = (operator: IdentityClient, aid: string): AsyncGenerator<BackupPage> =>
  pagesOf({ kind: "identity", name: aid }, (cursor) => operator.run("backup.identity", { cursor }));

/** The hub comes first and fixes the list. The ledger comes last, so that it knows every payment of the rest. */
export async function* backUpNode({ run, proof }: Custodian): AsyncGenerator<BackupPage> {
  let last = 0;
  const pages = (object: ObjectRef) =>
    pagesOf(object, async (cursor) => {
      const { read, objects } = await run("backup.read", { proof, object, cursor });
      if (object === THE_HUB && !cursor) last = objects;
      return read;
    });
  yield* pages(THE_HUB);
  for (let after = 0; after < last; ) {
    const { objects } = await patiently(() => run("backup.objects", { after }));
    for (const { n, object } of objects) if (n <= last) yield* pages(object);
    after = objects.at(-1)?.n ?? last;
  }
  yield* pages(THE_LEDGER);
}

/** The last page of each object, without its content. */
export type Contents = Omit<BackupPage, "page">[];

/** Throws unless the node can read every object and has room for it. Writes nothing. */
export async function checkRestorable(
  { run, proof }: Custodian,
  contents: Contents,
  backup?: string,
): Promise<void> {
  // One of each version will do. Only an empty hub and ledger, or a lone identity's absence, make room.
  const samples = new Map(contents.map((entry) => [`${entry.object.kind} ${entry.version}`, entry]));
  for (const { object, version } of samples.values()) {
    const { vacant, restored } = await run("restore.check", { proof, object, backup, version });
    // The ledger opens first, so an interrupted restore leaves it full. Only the hub's opening ends a restore.
    if (vacant || (restored && object.kind === "ledger")) continue;
    if (contents.length === 1)
      throw new Refusal("conflict", `The node has, or has had, ${object.name}. A restore never overwrites.`);
    if (object.kind === "hub" || object.kind === "ledger")
      throw new Refusal(
        "conflict",
        "The node is in use. A restore fills an empty node, and never overwrites.",
      );
  }
}

interface Source {
  backup: string;
  taken_at: string;
  moved_from?: string;
  contents: Contents;
  pages: Iterable<BackupPage>;
}

/** Nothing opens until everything has been loaded. If this is interrupted, it can be run again. */
export async function restoreObjects({ run, proof }: Custodian, { contents, pages, ...source }: Source) {
  for (const page of pages) await run("restore.load", { proof, backup: source.backup, ...page });
  let doubtful: HoldKey[] = [];
  for (const { object, index } of contents.toReversed())
    ({ doubtful } = await run("restore.open", { proof, object, pages: index + 1, doubtful, ...source }));
}

/** Signs each restore of the identity that its owner has not signed yet, and returns how many there were. */
export async function declareRestores(operator: IdentityClient, ownerKey: string): Promise<number> {
  const { restores } = await operator.run("restore.undeclared", {});
  for (const restored of restores)
    await operator.run("restore.declare", declareRestoration(restored, createSigner(ownerKey)));
  return restores.length;
}
