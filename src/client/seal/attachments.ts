// Files on their way out. Nothing is uploaded before it is known whether the node may read it.
import type { Part } from "../../protocol/a2a.ts";
import { claimsOf, safeFileName, safeMediaType } from "../../protocol/files.ts";
import type { IdentityClient } from "../client.ts";
import { type Transfer, uploadPart } from "../files.ts";
import { encrypt, isEncryptedFile, withFileKey } from "./cipher.ts";
import type { Sender } from "./recipients.ts";

interface Attachment {
  bytes: Uint8Array;
  name?: string;
  mediaType?: string;
  /** Runs the upload, and may show its progress. */
  during?(upload: (onProgress: Transfer["onProgress"]) => Promise<Part>): Promise<Part>;
}

const attachments = new WeakMap<Part, Attachment>();

/** Stands for a file until a sealing client knows its reader, and so whether to upload it encrypted. */
export function attach(file: Attachment): Part {
  const part = {};
  attachments.set(part, file);
  return part;
}

export const isAttachment = (part: Part): boolean => attachments.has(part);

/** Puts a link in the place of each attachment. With a `sender`, the node gets only ciphertext, and no name. */
export async function uploadAttached(me: IdentityClient, parts: Part[], sender?: Sender): Promise<Part[]> {
  const upload = async ({ bytes, name, mediaType, during = (run) => run(undefined) }: Attachment) => {
    if (!sender) return during((onProgress) => uploadPart(me, bytes, { name, mediaType, onProgress }));
    const { ciphertext, opener } = encrypt(sender.keys.fileKey(bytes), bytes);
    const link = await during((onProgress) => uploadPart(me, ciphertext, { name: "sealed", onProgress }));
    return withFileKey(
      { ...link, filename: safeFileName(name), mediaType: safeMediaType(mediaType) },
      opener,
    );
  };
  const uploaded: Part[] = [];
  for (const part of parts) {
    const file = attachments.get(part);
    uploaded.push(file ? await upload(file) : part);
  }
  return uploaded;
}

/** What the nodes need to copy an encrypted file to its reader. */
export function carrierOf(part: Part): Part[] {
  const claims = claimsOf(part);
  if (!part.url || !claims || !isEncryptedFile(part)) return [];
  const metadata = { "anet.size": claims.size, "anet.sha256": claims.sha256 };
  return [{ url: part.url, filename: "sealed", metadata }];
}
