import * as z from "zod";
import { randomId } from "./crypto.ts";
import { canonicalJson, type JsonObject } from "./json.ts";
import { hexDigest } from "./key-history.ts";
import { isoTime } from "./time.ts";

export const EXPORT_FORMAT = "postern-evidence/1";

/** What verification needs of an export. */
export const EXPORT_FILES = {
  records: "evidence.ael.jsonl",
  keys: "kel.b64",
  manifest: "manifest.json",
} as const;

export const FIRST_PREV = "0".repeat(64);

export type RecordType = `anet.${string}`;

export const evidenceRecord = z.object({
  seq: z.int(),
  prev: hexDigest,
  type: z.string(),
  at: z.string(),
  salt: z.string(),
  data: z.record(z.string(), z.unknown()),
});
export type EvidenceRecord = z.infer<typeof evidenceRecord>;

export const manifest = z.object({
  format: z.literal(EXPORT_FORMAT),
  aid: z.string(),
  length: z.int().min(1),
  head_id: hexDigest,
  checkpoint: z.string(),
});
export type Manifest = z.infer<typeof manifest>;

/** The exact text that is hashed and stored. The salt keeps a record's id from betraying its fields. */
export const recordLine = (
  seq: number,
  prev: string,
  type: RecordType,
  now: number,
  data: JsonObject,
): string => canonicalJson({ at: isoTime(now), data, prev, salt: randomId(), seq, type });

const LINK_START = ',"prev":"';
const LINK = /,"prev":"([0-9a-f]{64})","salt":"[0-9a-f]{32}","seq":(0|[1-9]\d*),"type":"[\w.]+"\}$/y;

/** Canonical order puts the link after `data`, so it is read from the line's end with no parse. */
export function readLink(line: string): { prev: string; seq: number } | undefined {
  LINK.lastIndex = Math.max(0, line.lastIndexOf(LINK_START));
  const match = LINK.exec(line);
  return match ? { prev: match[1] as string, seq: Number(match[2]) } : undefined;
}
