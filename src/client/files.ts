// From bytes to an A2A part, and back.
import type { StoredFileView } from "../operations/files.ts";
import type { Part } from "../protocol/a2a.ts";
import { KIB, toBytes } from "../protocol/bytes.ts";
import { sha256 } from "../protocol/crypto.ts";
import {
  type Claims,
  checkClaims,
  claimsOf,
  fileMismatch,
  fileTooLarge,
  linkPart,
  MAX_FILE_BYTES,
} from "../protocol/files.ts";
import { Refusal } from "../protocol/refusal.ts";
import { isLoopback, urlProblem } from "../protocol/url-guard.ts";
import type { IdentityClient } from "./client.ts";
import { plainFile } from "./seal/cipher.ts";
import { answerTo, gather, refusalIn, send } from "./transport.ts";

const PIECE_BYTES = 256 * KIB;

export type FileSource = Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface Transfer {
  onProgress?(doneBytes: number, allBytes: number | undefined): void;
  signal?: AbortSignal;
}

const wholeFile = (source: FileSource, onSize?: (size: number) => void): Promise<Uint8Array> =>
  gather(source instanceof Uint8Array ? [source] : source, (size) => {
    if (size > MAX_FILE_BYTES) throw fileTooLarge();
    onSize?.(size);
  });

async function put(
  url: string,
  bytes: Uint8Array,
  { onProgress, signal }: Transfer,
): Promise<StoredFileView> {
  function* pieces() {
    for (let sent = 0; sent < bytes.length; sent += PIECE_BYTES) {
      onProgress?.(sent, bytes.length);
      yield bytes.subarray(sent, sent + PIECE_BYTES);
    }
    onProgress?.(bytes.length, bytes.length);
  }
  const { status, answer } = await answerTo(new URL(url), { method: "PUT", body: pieces(), signal });
  if (status >= 300) throw refusalIn(status, answer);
  return answer as StoredFileView;
}

/** Stores a file with the identity, and returns the part that links to it. The same file gives the same part. */
export async function uploadPart(
  me: IdentityClient,
  source: FileSource,
  { name, mediaType, ...transfer }: Transfer & { name?: string; mediaType?: string } = {},
): Promise<Part> {
  const bytes = await wholeFile(source);
  const facts = { size: bytes.length, sha256: sha256(bytes) };
  const announced = await me.run("blob.upload", { name, media_type: mediaType, ...facts }, transfer.signal);
  const { url, ...stored } = announced.upload_url
    ? await put(announced.upload_url, bytes, transfer)
    : announced;
  if (!url) throw new Refusal("bad_answer", "The node gave the file no link.");
  return linkPart({ ...stored, ...facts, url });
}

export interface FetchOptions extends Transfer {
  /** Reads this identity's own copy, if it has one, instead of the sender's. */
  me?: IdentityClient;
  /** The reader's own node. Another agent's link may lead to this machine only if that node is on it. */
  node?: string;
}

function download(url: string, size: number | undefined, { onProgress, signal }: Transfer) {
  const target = new URL(url);
  return send(target, { method: "GET", signal }, async ({ status, body, discard }) => {
    if (status === 200) return wholeFile(body, (done) => onProgress?.(done, size));
    await discard();
    throw status === 404
      ? new Refusal("not_found", `${target.origin} no longer has the file. It expired, or was revoked.`)
      : new Refusal("unavailable", `${target.origin} answered HTTP ${status} for the file.`);
  });
}

async function checked(url: string, claims: Claims, options: FetchOptions): Promise<Uint8Array> {
  const bytes = await download(url, claims.size, options);
  checkClaims(claims, bytes.length, sha256(bytes));
  return bytes;
}

function fromSender(url: string, claims: Claims, options: FetchOptions): Promise<Uint8Array> {
  const { node } = options;
  const problem = urlProblem(url, { loopback: node !== undefined && isLoopback(new URL(node)) });
  if (problem) return Promise.reject(new Refusal("bad_request", `The file's link ${problem}.`));
  return checked(url, claims, options);
}

/** From the identity's own copy, or else from the link, or else from where the link's owner has moved. */
async function linked(url: string, claims: Claims, options: FetchOptions): Promise<Uint8Array> {
  const { me, signal } = options;
  const reference = url.slice(0, 2048);
  const own = await me?.run("blob.get", { file: reference }, signal).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.code === "not_found")) throw error;
  });
  if (own?.url && (claims.sha256 ?? own.sha256) === own.sha256)
    return checked(own.url, { ...claims, sha256: own.sha256 }, options);
  return fromSender(url, claims, options).catch(async (error: unknown) => {
    const moved = (await me?.run("blob.locate", { url: reference }, signal))?.moved_to;
    if (!moved) throw error;
    return fromSender(moved, claims, options);
  });
}

/** The bytes of a file part, linked or inline, once they match the size and SHA-256 that it states, and opened if sealed. */
export async function fetchPart(part: Part, options: FetchOptions = {}): Promise<Uint8Array> {
  const claims = claimsOf(part);
  if (!claims) throw fileMismatch();
  if (part.url !== undefined) return plainFile(part, await linked(part.url, claims, options));
  if (part.raw === undefined) throw new Refusal("bad_request", "The part is no file.");
  const bytes = toBytes(part.raw, "base64");
  checkClaims(claims, bytes.length, sha256(bytes));
  return plainFile(part, bytes);
}
