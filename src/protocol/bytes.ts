import { Buffer } from "node:buffer";

type Encoding = "hex" | "base64" | "base64url" | "utf8";

export const toBytes = (text: string, encoding: Encoding = "utf8"): Uint8Array => Buffer.from(text, encoding);

export const toText = (bytes: Uint8Array, encoding: Encoding = "utf8"): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength).toString(encoding);

export const recode = (text: string, from: Encoding, to: Encoding): string =>
  Buffer.from(text, from).toString(to);

export const byteLength = (text: string): number => Buffer.byteLength(text);

export const concat = (chunks: readonly Uint8Array[]): Uint8Array => Buffer.concat(chunks);

export const KIB = 1024;
export const MIB = 1024 * KIB;

interface HasBody {
  headers: { get(name: string): string | null };
  body: AsyncIterable<Uint8Array> | null;
  bytes(): Promise<Uint8Array>;
}

/**
 * The whole body of a request or response, or undefined as soon as it is known to pass `maxBytes`.
 * `makeRoom` is told how large it is known to be, and may hold the reading up.
 */
export async function readAtMost(
  message: HasBody,
  maxBytes: number,
  makeRoom?: (size: number) => Promise<void>,
): Promise<Uint8Array | undefined> {
  const declared = message.headers.get("content-length");
  // Reading in one piece is several times cheaper, but only an unencoded body is bounded by its length.
  if (declared && !message.headers.get("content-encoding")) {
    if (!(Number(declared) <= maxBytes)) return undefined;
    if (makeRoom) await makeRoom(Number(declared));
    return message.bytes();
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of message.body ?? []) {
    size += chunk.length;
    if (size > maxBytes) return undefined;
    if (makeRoom) await makeRoom(size);
    chunks.push(chunk);
  }
  return concat(chunks);
}
