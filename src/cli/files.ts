import { isUtf8 } from "node:buffer";
import {
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import type * as z from "zod";
import { KIB, MIB } from "../protocol/bytes.ts";
import { randomId } from "../protocol/crypto.ts";
import { parseJson } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";

/** Names the file in whatever goes wrong with it. */
export function aboutFile<Value>(path: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    if (error instanceof Refusal) throw new Refusal(error.code, `${path}: ${error.message}`);
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (!syscall) throw error;
    throw new Refusal("bad_request", `${path}: ${code === "ENOENT" ? "no such file." : message}`);
  }
}

/** A file in pieces, whatever its size. `-` is standard input. */
export function* chunksOf(path: string): Generator<Buffer> {
  const file = path === "-" ? 0 : openSync(path, "r");
  try {
    for (;;) {
      const chunk = Buffer.allocUnsafe(64 * KIB);
      const size = readSync(file, chunk);
      if (size === 0) return;
      yield chunk.subarray(0, size);
    }
  } finally {
    if (path !== "-") closeSync(file);
  }
}

export const readBytes = (path: string, maxBytes = 2 * MIB): Buffer =>
  aboutFile(path, () => {
    const chunks: Buffer[] = [];
    let size = 0;
    for (const chunk of chunksOf(path)) {
      size += chunk.length;
      if (size > maxBytes)
        throw new Refusal(
          "too_large",
          `is over the limit of ${maxBytes % MIB ? `${maxBytes / KIB} KiB` : `${maxBytes / MIB} MiB`}.`,
        );
      chunks.push(chunk);
    }
    return Buffer.concat(chunks);
  });

/** All of a file's text. Another encoding is refused, since reading it as UTF-8 would change its letters. */
export function readWholeText(path: string, maxBytes?: number): string {
  const bytes = readBytes(path, maxBytes);
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new Refusal(
    "bad_request",
    `${path}: is not UTF-8 text. Was it saved as UTF-16 or Windows-1252? Save it as UTF-8.`,
  );
}

/** Without a byte-order mark or the space around it. */
export const readText = (path: string, maxBytes?: number): string => readWholeText(path, maxBytes).trim();

export function readJson<Schema extends z.ZodType>(path: string, schema: Schema): z.output<Schema> {
  const text = readText(path);
  if (!text) throw new Refusal("bad_json", `${path}: is empty.`);
  return aboutFile(path, () => validate(schema, parseJson(text)));
}

export const readJsonIfPresent = <Schema extends z.ZodType>(path: string, schema: Schema) =>
  existsSync(path) ? readJson(path, schema) : undefined;

/** Owner-only, on disk, and whole or not at all. */
function publish(path: string, text: string, putInPlace: (draft: string, path: string) => void): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const draft = `${path}.${randomId()}`;
  try {
    writeFileSync(draft, text, { mode: 0o600, flush: true });
    putInPlace(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export const replaceFile = (path: string, text: string): void => publish(path, text, renameSync);

export const writePrivate = (path: string, line: string): void => replaceFile(path, `${line}\n`);

/** For keys and secrets, which must never be replaced. False if the file was there already. */
export function createPrivate(path: string, text: string): boolean {
  try {
    publish(path, `${text}\n`, linkSync);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  }
}
