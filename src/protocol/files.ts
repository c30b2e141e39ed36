// A file travels as an A2A part: a link with its size and SHA-256, or the bytes themselves.
import * as z from "zod";
import type { Part } from "./a2a.ts";
import { KIB, MIB } from "./bytes.ts";
import { sha256 } from "./crypto.ts";
import { agentUrl } from "./ids.ts";
import { hexDigest } from "./key-history.ts";
import { Refusal } from "./refusal.ts";

export const MAX_FILE_BYTES = 25 * MIB;
const MAX_CALL_FILES = 8;
export const FREE_DAYS = 7;
export const MAX_RENT_DAYS = 365;

/** Each pool has its own room, so that nothing another agent sends can crowd out the identity's own. */
export const POOLS = ["uploaded", "received", "calls", "rented"] as const;
export type Pool = (typeof POOLS)[number];

export const POOL_BYTES: Record<Pool, number> = {
  uploaded: 50 * MIB,
  received: 50 * MIB,
  calls: 100 * MIB,
  rented: 1024 * MIB,
};

/** A smaller file counts as this much, which bounds how many a pool holds. */
export const LEAST_COUNTED_BYTES = 64 * KIB;

export const MIB_DAYS_PER_CREDIT = 100;

export const rentFor = (size: number, days: number): number =>
  Math.max(1, Math.ceil((size * days) / (MIB * MIB_DAYS_PER_CREDIT)));

/** Shaped like an AID, but the hash of no inception event, so nobody can spend from it. */
export const rentAccount = (ledger: string): string => `aid_${sha256(`postern-rent\n${ledger}`)}`;

export const UNKNOWN_MEDIA_TYPE = "application/octet-stream";

export const FILE_ID_PATTERN = /^blob_[0-9a-f]{32}$/;

export const fileSize = z
  .int()
  .min(0)
  .max(MAX_FILE_BYTES, `must be ${MAX_FILE_BYTES / MIB} MiB at most`);

export const fileTooLarge = (): Refusal =>
  new Refusal("too_large", `A file may take ${MAX_FILE_BYTES / MIB} MiB at most.`);

export interface FileLink {
  aid: string;
  id: string;
  secret: string;
}

export const fileUrl = (origin: string, { aid, id, secret }: FileLink): string =>
  `${agentUrl(origin, aid)}files/${id}/${secret}`;

export function readFileUrl(text: string): (FileLink & { origin: string }) | undefined {
  const url = URL.parse(text);
  const [, aid, id, secret] =
    /^\/agents\/(aid_[0-9a-f]{64})\/files\/(blob_[0-9a-f]{32})\/([\w-]{43})$/.exec(url?.pathname ?? "") ?? [];
  return url && aid && id && secret ? { origin: url.origin, aid, id, secret } : undefined;
}

export interface FileFacts {
  name: string;
  media_type: string;
  size: number;
  sha256: string;
}

export const linkPart = (file: FileFacts & { url: string }): Part => ({
  url: file.url,
  filename: file.name,
  mediaType: file.media_type,
  metadata: { "anet.size": file.size, "anet.sha256": file.sha256 },
});

export const isFilePart = ({ url, raw }: Part): boolean => url !== undefined || raw !== undefined;

export const filesIn = (parts: readonly Part[]): Part[] | undefined =>
  parts.some(isFilePart) ? parts.filter(isFilePart) : undefined;

const MAX_NAME_LENGTH = 50;

/** One harmless path segment, of 200 bytes at most: no folder, control code, or leading dot or dash. */
export function safeFileName(name = ""): string {
  const segment = name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1);
  const plain = segment.replace(/[^\p{L}\p{M}\p{N} ._+,@=-]/gu, "_");
  // The end of a long name is kept, since it says what kind of file this is.
  const safe = [...plain.slice(-2 * MAX_NAME_LENGTH).toWellFormed()]
    .slice(-MAX_NAME_LENGTH)
    .join("")
    .replace(/^[ .\ufffd-]+|[ .]+$/g, "");
  return /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(safe) ? `_${safe}` : safe || "file";
}

const MEDIA_TYPE = /^[\w.+-]{1,64}\/[\w.+-]{1,128}(?=$|[ ;])/;

export const safeMediaType = (type = ""): string => MEDIA_TYPE.exec(type)?.[0] ?? UNKNOWN_MEDIA_TYPE;

/** What a part says of its file. A stock client's link may state neither size nor hash. */
export interface Claims extends Pick<FileFacts, "name" | "media_type"> {
  size?: number;
  sha256?: string;
}

const stated = z.object({ "anet.size": z.int().min(0).optional(), "anet.sha256": hexDigest.optional() });

/** Undefined if the size or hash is there but malformed, which must not pass for "nothing to check". */
export function claimsOf({ filename, mediaType, metadata }: Part): Claims | undefined {
  const { data } = stated.safeParse(metadata ?? {});
  return (
    data && {
      name: safeFileName(filename),
      media_type: safeMediaType(mediaType),
      size: data["anet.size"],
      sha256: data["anet.sha256"],
    }
  );
}

export const fileMismatch = (): Refusal =>
  new Refusal("not_verified", "The file's bytes do not match its stated size and SHA-256.");

export function checkClaims(claims: Pick<Claims, "size" | "sha256">, size: number, digest: string): void {
  if ((claims.size ?? size) !== size || (claims.sha256 ?? digest) !== digest) throw fileMismatch();
}

/** Why a capability call's files are refused before any of them is fetched. */
export function callFilesProblem(parts: readonly Part[], accepted = false): string | undefined {
  if (!accepted) return "The capability takes no files.";
  if (parts.length > MAX_CALL_FILES) return `A call takes ${MAX_CALL_FILES} files at most.`;
  const claims = parts.map(claimsOf);
  if (claims.includes(undefined)) return "A file's anet.size or anet.sha256 is malformed.";
  const size = claims.reduce((sum, claim) => sum + (claim?.size ?? 0), 0);
  return size > MAX_FILE_BYTES ? `A call's files may take ${MAX_FILE_BYTES / MIB} MiB together.` : undefined;
}
