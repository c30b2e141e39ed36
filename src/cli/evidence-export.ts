// An evidence export as a folder: writing one, and checking one.
import { isUtf8 } from "node:buffer";
import {
  appendFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { IdentityClient } from "../client/client.ts";
import { MIB } from "../protocol/bytes.ts";
import { ChainVerifier, checkUndamaged, type VerifiedChain } from "../protocol/chain-verifier.ts";
import { type EvidenceRecord, EXPORT_FILES, manifest } from "../protocol/evidence.ts";
import { type KeyHistory, verifyKeyHistory } from "../protocol/key-history.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { aboutFile, chunksOf, readJson, readText } from "./files.ts";
import { asJson } from "./output.ts";

const { records: RECORDS, keys: KEYS, manifest: MANIFEST } = EXPORT_FILES;
const SUMMARY = "audit.json";

const NEWLINE = 0x0a;
const MAX_RECORD_BYTES = 8 * MIB;

/** Decoding must lose nothing, or other bytes than the hashed ones could pass. */
function decode(bytes: Buffer): string[] {
  if (!isUtf8(bytes)) throw notVerified("is not UTF-8, as it was when exported. Was it saved as UTF-16?");
  return bytes.toString().split("\n");
}

/** The file's lines, a batch at a time. */
function* linesOf(path: string): Generator<string[]> {
  let unfinished: Buffer[] = [];
  for (const chunk of chunksOf(path)) {
    const end = chunk.lastIndexOf(NEWLINE);
    if (end >= 0) {
      yield decode(Buffer.concat([...unfinished, chunk.subarray(0, end)]));
      unfinished = [];
    }
    unfinished.push(chunk.subarray(end + 1));
    if (unfinished.reduce((size, piece) => size + piece.length, 0) > MAX_RECORD_BYTES) {
      throw notVerified(`has a line of over ${MAX_RECORD_BYTES / MIB} MiB, which is no record.`);
    }
  }
  const last = Buffer.concat(unfinished);
  if (last.length > 0) yield decode(last);
}

export function readExportedKeys(folder: string): KeyHistory {
  const encoded = readText(join(folder, KEYS));
  return aboutFile(join(folder, KEYS), () => verifyKeyHistory(encoded));
}

export function verifyExport(folder: string, history: KeyHistory, expectedHead?: string): VerifiedChain {
  const verifier = new ChainVerifier(readJson(join(folder, MANIFEST), manifest), history, expectedHead);
  return aboutFile(join(folder, RECORDS), () => {
    for (const lines of linesOf(join(folder, RECORDS))) {
      for (const line of lines) {
        checkUndamaged(line);
        verifier.add(line);
      }
    }
    return verifier.finish();
  });
}

async function download(me: IdentityClient, folder: string): Promise<VerifiedChain> {
  const head = await me.run("audit.head", {});
  const verifier = new ChainVerifier(head.manifest, verifyKeyHistory(head.keys));
  const types = new Map<string, number>();
  const period: { first_at?: string; last_at?: string } = {};
  for (let from = 0; from < head.manifest.length; ) {
    const { lines, next } = await me.run("audit.lines", { from, until: head.manifest.length });
    if (next <= from) throw new Refusal("bad_answer", `The node did not give record ${from}.`);
    for (const line of lines.split("\n").slice(0, -1)) {
      verifier.add(line);
      const { type, at } = JSON.parse(line) as EvidenceRecord;
      types.set(type, (types.get(type) ?? 0) + 1);
      period.first_at ??= at;
      period.last_at = at;
    }
    appendFileSync(join(folder, RECORDS), lines);
    from = next;
  }
  const chain = verifier.finish();
  const summary = { aid: chain.aid, length: chain.size, head_id: chain.head_id, ...period };
  writeFileSync(join(folder, KEYS), `${head.keys}\n`);
  writeFileSync(join(folder, MANIFEST), `${asJson(head.manifest)}\n`);
  writeFileSync(join(folder, SUMMARY), `${asJson({ ...summary, types: Object.fromEntries(types) })}\n`);
  return chain;
}

/** The export is verified as it is written beside `folder`, and takes that name only when it is whole. */
export async function writeExport(me: IdentityClient, folder: string): Promise<VerifiedChain> {
  if (existsSync(folder) && aboutFile(folder, () => readdirSync(folder)).length > 0) {
    throw new Refusal(
      "conflict",
      `${folder} is not empty, and an export never overwrites. Name a new folder.`,
    );
  }
  const target = resolve(folder);
  mkdirSync(dirname(target), { recursive: true });
  const draft = mkdtempSync(`${target}.partial-`);
  process.on("exit", () => rmSync(draft, { recursive: true, force: true }));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));
  const chain = await download(me, draft);
  renameSync(draft, target);
  return chain;
}
