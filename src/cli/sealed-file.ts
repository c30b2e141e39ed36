// A file of frames under a passphrase, for backups and exported keys. docs/backup.md has the format.
import { createCipheriv, createDecipheriv, scryptSync } from "node:crypto";
import {
  closeSync,
  existsSync,
  fsyncSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { concat, MIB, toBytes, toText } from "../protocol/bytes.ts";
import { randomBytes, randomId } from "../protocol/crypto.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { aboutFile } from "./files.ts";

const KINDS = {
  backup: { magic: "postern-backup/1\n", what: "a backup", command: "postern restore" },
  keys: { magic: "postern-export/1\n", what: "an export of keys", command: "postern keys import" },
};
type Kind = keyof typeof KINDS;

const [SALT_BYTES, LENGTH_BYTES, TAG_BYTES] = [16, 4, 16];
const MAX_FRAME_BYTES = 8 * MIB;

/** One of OWASP's settings for scrypt, which takes 64 MiB. Changing it needs a new version in the magic. */
const SCRYPT = { N: 2 ** 16, r: 8, p: 2, maxmem: 128 * MIB };

/** The header is the salt, so no part of it can be changed. */
const keyOf = (passphrase: string, header: Uint8Array) =>
  scryptSync(passphrase.normalize("NFKC"), header, 32, SCRYPT);

/** A frame opens only in its own place. */
function nonceOf(frame: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUIntBE(frame, 6, 6);
  return nonce;
}

export function refuseToReplace(path: string): void {
  if (existsSync(path))
    throw new Refusal("conflict", `${path} exists, and is never replaced. Name a new file.`);
}

/** Frames must not be empty: an empty one marks the end. The file appears whole or not at all. Returns its size. */
export async function writeSealed(
  path: string,
  kind: Kind,
  passphrase: string,
  frames: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
): Promise<number> {
  const header = concat([toBytes(KINDS[kind].magic), randomBytes(SALT_BYTES)]);
  const key = keyOf(passphrase, header);
  const draft = `${path}.${randomId().slice(0, 8)}.partial`;
  const file = aboutFile(path, () => openSync(draft, "wx", 0o600));
  let [count, size] = [0, header.length];
  const append = (frame: Uint8Array) => {
    const cipher = createCipheriv("aes-256-gcm", key, nonceOf(count++));
    const length = Buffer.alloc(LENGTH_BYTES);
    length.writeUInt32BE(frame.length);
    for (const piece of [length, cipher.update(frame), cipher.final(), cipher.getAuthTag()])
      writeFileSync(file, piece);
    size += LENGTH_BYTES + frame.length + TAG_BYTES;
  };
  try {
    writeFileSync(file, header);
    for await (const frame of frames) append(frame);
    append(new Uint8Array());
    fsyncSync(file);
    refuseToReplace(path);
    renameSync(draft, path);
    return size;
  } finally {
    closeSync(file);
    rmSync(draft, { force: true });
  }
}

/** Each iteration reads the file from its start, and throws at the first thing wrong with it. */
export function readSealed(path: string, kind: Kind, passphrase: () => string): Iterable<Buffer> {
  const file = aboutFile(path, () => openSync(path, "r"));
  const readAt = (position: number, length: number) => {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(
      0,
      aboutFile(path, () => readSync(file, bytes, 0, length, position)),
    );
  };
  const { magic, what } = KINDS[kind];
  const header = readAt(0, magic.length + SALT_BYTES);
  if (!toText(header).startsWith(magic)) {
    // A byte-order mark, CRLF or UTF-16 leaves the name of the format in place.
    if (/postern-(backup|export)\/1\r|^\W{1,2}postern-/.test(toText(header).replaceAll("\0", "")))
      throw notVerified(`${path} was copied or saved as text, which changed it. Copy it again, as binary.`);
    const other = Object.values(KINDS).find((one) => toText(header).startsWith(one.magic));
    const remedy = other ? ` It is ${other.what}, for: ${other.command}` : "";
    throw new Refusal("bad_request", `${path} is not ${what} that this version can read.${remedy}`);
  }
  const key = keyOf(passphrase(), header);
  const damaged = (how: string) => notVerified(`${path} ${how}. Nothing was taken from it.`);

  function* frames(): Generator<Buffer> {
    let position = header.length;
    const take = (length: number) => {
      const bytes = readAt(position, length);
      if (bytes.length < length) throw damaged("is cut short, or has been altered");
      position += length;
      return bytes;
    };
    for (let count = 0; ; count++) {
      const length = take(LENGTH_BYTES).readUInt32BE();
      if (length > MAX_FRAME_BYTES) throw damaged("has been altered");
      const decipher = createDecipheriv("aes-256-gcm", key, nonceOf(count));
      const frame = decipher.update(take(length));
      decipher.setAuthTag(take(TAG_BYTES));
      try {
        decipher.final();
      } catch {
        throw damaged(count === 0 ? "has another passphrase, or has been altered" : "has been altered");
      }
      if (length === 0) break;
      yield frame;
    }
    if (readAt(position, 1).length > 0) throw damaged("has been altered: something follows its end");
  }
  return { [Symbol.iterator]: frames };
}
