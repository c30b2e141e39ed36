// Which tasks name a file, and so keep it past its time or take it with them.
import { and, eq, inArray, max, ne, notExists, sql } from "drizzle-orm";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { tasks } from "../schema.ts";
import { attachedFile, deleteFile, renewFile, type StoredFile } from "./catalog.ts";
import { files, fileUses } from "./schema.ts";

/** The free days start again while a task that names the file is open or unread, and once more when it is over. */
function staysForTask(identity: Identity, id: string): boolean {
  const { store } = identity;
  const file = attachedFile(identity, id);
  if (!file) return false;
  const used = store.db
    .select({ until: max(sql`coalesce(${tasks.keptSince}, ${store.now()})`) })
    .from(fileUses)
    .innerJoin(tasks, eq(tasks.n, fileUses.task))
    .where(eq(fileUses.file, file.n))
    .get();
  const renewed = renewFile(identity, file, file.source ? "received" : "uploaded", Number(used?.until ?? 0));
  return renewed !== undefined && renewed.expiresAt > store.now();
}

export const dropExpiredFile =
  (identity: Identity, { id }: IdentityJobs["dropFile"]): Settle =>
  () => {
    const file = identity.store.db.select().from(files).where(eq(files.id, id)).get();
    if (file && file.expiresAt <= identity.store.now() && !staysForTask(identity, id))
      deleteFile(identity, file);
  };

export function noteUse({ store }: Identity, task: { n: number }, file: StoredFile): void {
  store.db.insert(fileUses).values({ task: task.n, file: file.n }).onConflictDoNothing().run();
}

/** A file goes with the last task that names it, unless rent was paid for it. */
export function releaseFiles(identity: Identity, taskNumbers: number[]): void {
  const { db } = identity.store;
  const released = db.delete(fileUses).where(inArray(fileUses.task, taskNumbers)).returning().all();
  for (const n of new Set(released.map(({ file }) => file))) {
    const unused = notExists(db.select().from(fileUses).where(eq(fileUses.file, n)));
    const file = db
      .select()
      .from(files)
      .where(and(eq(files.n, n), ne(files.pool, "rented"), unused))
      .get();
    if (file) deleteFile(identity, file);
  }
}
