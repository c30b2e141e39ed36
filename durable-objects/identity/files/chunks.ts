// A file's bytes, in and out. No more than a chunk of them is in memory at once.
import { createHash } from "node:crypto";
import { eq } from "drizzle-orm";
import { KIB } from "../../../src/protocol/bytes.ts";
import { randomSecret } from "../../../src/protocol/crypto.ts";
import { checkClaims, fileMismatch, fileTooLarge } from "../../../src/protocol/files.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Identity } from "../context.ts";
import { changeFile, chunkId, fileOpenedBy, fileWithId, type StoredFile } from "./catalog.ts";
import { fileChunks } from "./schema.ts";

/** A quarter of what a row may hold: the largest file is 50 rows, and many transfers fit in memory. */
const CHUNK_BYTES = 512 * KIB;

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Ties a chunk to its place, so that none can be moved within a file or into another. */
const placeOf = (file: StoredFile, index: number): string => `${file.id}:${index}`;

export const noSuchFile = (): Refusal =>
  new Refusal("not_found", "No file is at this link. It may have expired, or been revoked.");

/** Each chunk is good only until the next is asked for. */
async function* inChunks(body: Bytes): AsyncGenerator<Uint8Array> {
  const chunk = new Uint8Array(CHUNK_BYTES);
  let filled = 0;
  for await (let piece of body) {
    while (piece.length > 0) {
      const taken = piece.subarray(0, CHUNK_BYTES - filled);
      chunk.set(taken, filled);
      filled = (filled + taken.length) % CHUNK_BYTES;
      piece = piece.subarray(taken.length);
      if (filled === 0) yield chunk;
    }
  }
  if (filled > 0) yield chunk.subarray(0, filled);
}

/** Stores the bytes of a reserved file for `keepMs`. It has a link only once they match what was claimed. */
export async function fillFile(
  identity: Identity,
  file: StoredFile,
  body: Bytes,
  keepMs: number,
): Promise<StoredFile> {
  const { store, self } = identity;
  const whileWanted = <Value>(work: (current: StoredFile) => Value) =>
    store.commit(() => {
      const current = fileWithId(identity, file.id);
      if (!current) throw noSuchFile();
      return work(current);
    });
  const hash = createHash("sha256");
  let [size, index] = [0, 0];
  for await (const chunk of inChunks(body)) {
    size += chunk.length;
    if (size > file.size) throw file.claims.size === undefined ? fileTooLarge() : fileMismatch();
    hash.update(chunk);
    const row = { id: chunkId(file, index), sealed: self.get().vault.sealBytes(placeOf(file, index), chunk) };
    await whileWanted(() => store.db.insert(fileChunks).values(row).run());
    index += 1;
  }
  const sha256 = hash.digest("hex");
  checkClaims(file.claims, size, sha256);
  return whileWanted((current) =>
    changeFile(identity, current, {
      state: "stored",
      size,
      claims: { ...file.claims, size, sha256 },
      secret: randomSecret(),
      expiresAt: store.now() + keepMs,
    }),
  );
}

/** Stops as soon as the link is revoked or the file deleted. */
export function* chunksOf(identity: Identity, file: StoredFile): Generator<Uint8Array> {
  const { store, self } = identity;
  for (let index = 0; index * CHUNK_BYTES < file.size; index += 1) {
    const row = store.db
      .select()
      .from(fileChunks)
      .where(eq(fileChunks.id, chunkId(file, index)))
      .get();
    if (!row || !fileOpenedBy(identity, file)) throw noSuchFile();
    yield self.get().vault.openBytes(placeOf(file, index), row.sealed);
  }
}

export function streamOf(identity: Identity, file: StoredFile): ReadableStream<Uint8Array> {
  const chunks = chunksOf(identity, file);
  const pull = (controller: ReadableStreamDefaultController<Uint8Array>) => {
    const { done, value } = chunks.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}
