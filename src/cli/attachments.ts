// `--file`, and the progress of a transfer.
import { basename } from "node:path";
import { Option } from "commander";
import { getMimeType } from "hono/utils/mime";
import type { Transfer } from "../client/files.ts";
import { attach } from "../client/seal/attachments.ts";
import type { Part } from "../protocol/a2a.ts";
import { KIB, MIB } from "../protocol/bytes.ts";
import { MAX_FILE_BYTES, safeFileName } from "../protocol/files.ts";
import { readBytes } from "./files.ts";

/** A smaller file is over before its progress could be read. */
const SHOWN_FROM_BYTES = MIB;

const CLEAR_LINE = "\r\u001b[K";

export const sizeText = (bytes: number): string =>
  bytes < KIB
    ? `${bytes} B`
    : bytes < MIB
      ? `${Math.round(bytes / KIB)} KiB`
      : `${(bytes / MIB).toFixed(1)} MiB`;

/** On a terminal, keeps one line up to date while `transfer` runs, and then clears it. */
export async function withProgress<Value>(
  verb: string,
  name: string | undefined,
  transfer: (onProgress: Transfer["onProgress"]) => Promise<Value>,
): Promise<Value> {
  let shown = "";
  try {
    return await transfer((done, all) => {
      if (!process.stderr.isTTY || (all ?? done) < SHOWN_FROM_BYTES) return;
      const amount = all ? `${Math.floor((100 * done) / all)}% of ${sizeText(all)}` : sizeText(done);
      const line = `${verb} ${safeFileName(name)}: ${amount}`;
      if (line !== shown) process.stderr.write(CLEAR_LINE + line);
      shown = line;
    });
  } finally {
    if (shown) process.stderr.write(CLEAR_LINE);
  }
}

export const fileOption = (): Option =>
  new Option(
    "--file <path>",
    `attach a file of up to ${MAX_FILE_BYTES / MIB} MiB; may be repeated`,
  ).argParser((path, earlier: string[] = []) => [...earlier, path]);

/** Every file is read before any is sent, so that a wrong path leaves nothing on the node. */
export const fileParts = (paths: string[] | undefined): Part[] | undefined =>
  paths?.map((path) => {
    const [name, bytes] = [basename(path), readBytes(path, MAX_FILE_BYTES)];
    const mediaType = getMimeType(name);
    return attach({ bytes, name, mediaType, during: (upload) => withProgress("Sending", name, upload) });
  });
