// Which files the identity has, how much room they take, and until when.
import { timingSafeEqual } from "node:crypto";
import { and, between, count, desc, eq, exists, gt, lt, ne, or, type SQL, sql } from "drizzle-orm";
import type { StoredFileView } from "../../../src/operations/files.ts";
import { toBytes } from "../../../src/protocol/bytes.ts";
import { randomId, randomSecret, sha256 } from "../../../src/protocol/crypto.ts";
import {
  type Claims,
  FREE_DAYS,
  fileUrl,
  LEAST_COUNTED_BYTES,
  POOL_BYTES,
  type Pool,
} from "../../../src/protocol/files.ts";
import { DAY_MS, isoTime } from "../../../src/protocol/time.ts";
import type { Identity } from "../context.ts";
import { fileChunks, files, fileUses } from "./schema.ts";

export const FREE_MS = FREE_DAYS * DAY_MS;

/** More than the largest file has. */
const CHUNK_SLOTS = 1024;

interface Details {
  claims: Claims;
  /** Opens the upload until the file is stored, and is then replaced by the one that opens its link. */
  secret: string;
  /** Where a copy is fetched from. */
  source?: string;
}

export type StoredFile = Omit<typeof files.$inferSelect, "sealed"> & Details;

export const chunkId = (file: Pick<StoredFile, "n">, index: number): number => file.n * CHUNK_SLOTS + index;

export const copyLane = ({ id }: Pick<StoredFile, "id">): string => `copy:${id}`;
const expiryLane = ({ id }: Pick<StoredFile, "id">): string => `file:${id}`;

export const fingerprintOf = ({ self }: Identity, ...facts: string[]): string =>
  self.get().vault.tag("file", facts.join("\n")).slice(0, 32);

const isAttached = ({ store }: Identity) =>
  and(
    eq(files.state, "stored"),
    ne(files.pool, "calls"),
    exists(store.db.select().from(fileUses).where(eq(fileUses.file, files.n))),
  );

/** A file past its time is gone, whether or not its alarm has rung yet. If a task names it, the alarm decides. */
function select(identity: Identity, where: SQL | undefined, limit = -1): StoredFile[] {
  const { store, self } = identity;
  const live = and(where, or(gt(files.expiresAt, store.now()), isAttached(identity)));
  const rows = store.db.select().from(files).where(live).orderBy(desc(files.n)).limit(limit).all();
  return rows.map(({ sealed, ...row }) => ({ ...row, ...self.get().vault.open<Details>(row.id, sealed) }));
}

export const fileWithId = (identity: Identity, id: string): StoredFile | undefined =>
  select(identity, eq(files.id, id))[0];

export const attachedFile = (identity: Identity, id: string): StoredFile | undefined =>
  select(identity, and(eq(files.id, id), isAttached(identity)))[0];

export const filesWithFingerprint = (identity: Identity, fingerprint: string): StoredFile[] =>
  select(identity, eq(files.fingerprint, fingerprint));

export const newestFiles = (identity: Identity, before: number | undefined, limit: number): StoredFile[] =>
  select(identity, before === undefined ? undefined : lt(files.n, before), limit);

export function fileOpenedBy(identity: Identity, { id, secret }: { id: string; secret: string }) {
  const file = fileWithId(identity, id);
  return file && timingSafeEqual(toBytes(sha256(secret)), toBytes(sha256(file.secret))) ? file : undefined;
}

export function usageOf({ store }: Identity, pool: Pool): { files: number; bytes: number } {
  const bytes = sql<number>`coalesce(sum(max(${files.size}, ${LEAST_COUNTED_BYTES})), 0)`;
  const used = store.db.select({ files: count(), bytes }).from(files).where(eq(files.pool, pool)).get();
  return used ?? { files: 0, bytes: 0 };
}

export const hasRoom = (identity: Identity, pool: Pool, size: number): boolean =>
  usageOf(identity, pool).bytes + Math.max(size, LEAST_COUNTED_BYTES) <= POOL_BYTES[pool];

const rowOf = ({ self }: Identity, { claims, secret, source, ...row }: Omit<StoredFile, "n">) => ({
  ...row,
  sealed: self.get().vault.seal(row.id, { claims, secret, source } satisfies Details),
});

const planExpiry = ({ outbox }: Identity, file: StoredFile) =>
  outbox.schedule(expiryLane(file), "dropFile", { id: file.id }, file.expiresAt);

type NewFile = Omit<StoredFile, "n" | "id" | "state" | "secret">;

/** Takes the room before the first byte comes. Undefined if the pool is too full. */
export function reserveFile(identity: Identity, wanted: NewFile): StoredFile | undefined {
  if (!hasRoom(identity, wanted.pool, wanted.size)) return undefined;
  const draft = { ...wanted, id: `blob_${randomId()}`, state: "reserved", secret: randomSecret() } as const;
  const { n } = identity.store.db
    .insert(files)
    .values(rowOf(identity, draft))
    .returning({ n: files.n })
    .get();
  const file = { ...draft, n };
  planExpiry(identity, file);
  return file;
}

export function changeFile(identity: Identity, before: StoredFile, change: Partial<StoredFile>): StoredFile {
  const file = { ...before, ...change };
  const { id: _id, fingerprint: _fingerprint, ...changing } = rowOf(identity, file);
  identity.store.db.update(files).set(changing).where(eq(files.n, file.n)).run();
  if (file.expiresAt !== before.expiresAt) planExpiry(identity, file);
  return file;
}

/** A file that comes again has its free days again. Undefined if its rent ends sooner and `pool` is full. */
export function renewFile(
  identity: Identity,
  file: StoredFile,
  pool: Pool,
  from = identity.store.now(),
): StoredFile | undefined {
  const expiresAt = from + FREE_MS;
  if (file.expiresAt >= expiresAt) return file;
  const fits = file.pool === pool || hasRoom(identity, pool, file.size);
  return fits ? changeFile(identity, file, { pool, expiresAt }) : undefined;
}

export function clearChunks({ store }: Identity, file: Pick<StoredFile, "n">): void {
  store.db
    .delete(fileChunks)
    .where(between(fileChunks.id, chunkId(file, 0), chunkId(file, CHUNK_SLOTS - 1)))
    .run();
}

export function deleteFile(identity: Identity, file: Pick<StoredFile, "n" | "id">): void {
  const { store, outbox } = identity;
  clearChunks(identity, file);
  store.db.delete(fileUses).where(eq(fileUses.file, file.n)).run();
  store.db.delete(files).where(eq(files.n, file.n)).run();
  outbox.clear(expiryLane(file));
  outbox.clear(copyLane(file));
}

export function showFile({ self }: Identity, file: StoredFile, origin: string): StoredFileView {
  const { id, claims, size, pool, secret } = file;
  return {
    id,
    ...claims,
    size,
    pool,
    url: file.state === "stored" ? fileUrl(origin, { aid: self.get().aid, id, secret }) : undefined,
    expires_at: isoTime(file.expiresAt),
  };
}
