// A backup's frames: a label, then one for each page, which is a line of JSON and the page's bytes.
import * as z from "zod";
import type { BackupPage, Contents } from "../client/backup.ts";
import { objectRef } from "../protocol/backup.ts";
import { concat, MIB, toBytes, toText } from "../protocol/bytes.ts";
import { parseJson } from "../protocol/json.ts";
import { SECOND_MS } from "../protocol/time.ts";
import { validate } from "../protocol/validate.ts";
import { sizeText } from "./attachments.ts";
import { counted, hint } from "./output.ts";
import { passphraseOf } from "./passphrase.ts";
import { readSealed, writeSealed } from "./sealed-file.ts";

const label = z.object({
  id: z.string(),
  taken_at: z.iso.datetime(),
  node: z.url(),
  ledger: z.string(),
  /** For the backup of one identity. */
  identity: z.object({ aid: z.string(), name: z.string() }).optional(),
});
export type Label = z.infer<typeof label>;

const pageHead = z.object({ object: objectRef, version: z.int(), index: z.int() });

const PROGRESS_EVERY_MS = 2 * SECOND_MS;

const COLLECT_EVERY_BYTES = 2 * MIB;

/** Each page leaves several copies behind, and V8 would let some 150 MiB of them pile up. */
function garbageCollector(): () => void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
  return process.getBuiltinModule("node:vm").runInNewContext("gc");
}

/** Counts what passes, says so now and then, and keeps memory flat meanwhile. */
class Progress {
  objects = 0;
  #bytes = 0;
  #collectedAt = 0;
  readonly #collect = garbageCollector();
  #saidAt = Date.now();
  readonly #verb: string;

  constructor(verb: string) {
    this.#verb = verb;
  }

  add({ index, page }: BackupPage): void {
    if (index === 0) this.objects += 1;
    this.#bytes += Buffer.byteLength(page, "base64");
    if (this.#bytes > this.#collectedAt + COLLECT_EVERY_BYTES) {
      this.#collectedAt = this.#bytes;
      this.#collect();
    }
    if (Date.now() < this.#saidAt + PROGRESS_EVERY_MS) return;
    this.#saidAt = Date.now();
    hint(`${this.#verb} ${sizeText(this.#bytes)} of ${counted(this.objects, "object")}…`);
  }
}

export async function writeBackup(
  path: string,
  passphrase: string,
  about: Label,
  pages: AsyncIterable<BackupPage>,
) {
  const progress = new Progress("Read");
  async function* frames() {
    yield toBytes(JSON.stringify(about));
    for await (const read of pages) {
      const { page, ...head } = read;
      progress.add(read);
      yield concat([toBytes(`${JSON.stringify(head)}\n`), toBytes(page, "base64")]);
    }
  }
  const bytes = await writeSealed(path, "backup", passphrase, frames());
  return { objects: progress.objects, bytes };
}

/** Reads the whole file once, so that it is known to be sound before any of it is used. */
export function openBackup(path: string): Label & { contents: Contents; pages: Iterable<BackupPage> } {
  const frames = readSealed(path, "backup", () => passphraseOf(path));
  const [first = Buffer.alloc(0)] = frames;
  const about = validate(label, parseJson(first));
  function* pagesOf(progress: Progress): Generator<BackupPage> {
    for (const frame of Iterator.from(frames).drop(1)) {
      const end = frame.indexOf("\n");
      const head = validate(pageHead, parseJson(frame.subarray(0, end)));
      const page = { ...head, page: toText(frame.subarray(end + 1), "base64") };
      progress.add(page);
      yield page;
    }
  }
  const contents: Contents = [];
  for (const { page: _, ...head } of pagesOf(new Progress("Checked"))) {
    if (head.index > 0) contents.pop();
    contents.push(head);
  }
  return { ...about, contents, pages: { [Symbol.iterator]: () => pagesOf(new Progress("Loaded")) } };
}
