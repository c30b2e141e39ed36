import type { Output } from "../../../src/operations/index.ts";
import type { Part } from "../../../src/protocol/a2a.ts";
import { MIB, toBytes } from "../../../src/protocol/bytes.ts";
import { randomSecret } from "../../../src/protocol/crypto.ts";
import {
  claimsOf,
  FREE_DAYS,
  isFilePart,
  MIB_DAYS_PER_CREDIT,
  POOL_BYTES,
  POOLS,
  rentAccount,
  safeFileName,
  safeMediaType,
} from "../../../src/protocol/files.ts";
import { agentUrl } from "../../../src/protocol/ids.ts";
import { refusalOfLimit } from "../../../src/protocol/platform-limits.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { HOUR_MS } from "../../../src/protocol/time.ts";
import { ledgerIdOf } from "../../runtime/ledger-id.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { isUnapproved, ownTask } from "../tasks/own-tasks.ts";
import {
  changeFile,
  deleteFile,
  FREE_MS,
  fileOpenedBy,
  filesWithFingerprint,
  fileWithId,
  fingerprintOf,
  newestFiles,
  renewFile,
  reserveFile,
  type StoredFile,
  showFile,
  usageOf,
} from "./catalog.ts";
import { fillFile, noSuchFile, streamOf } from "./chunks.ts";
import { fileAt, partsIn } from "./copies.ts";
import { movedLink } from "./fetching.ts";
import { extendFile } from "./rent.ts";

/** An upload that has not ended by then is deleted, and its room is free again. */
const UPLOAD_MS = HOUR_MS;

function namedFile(identity: Identity, reference: string): StoredFile {
  const file = fileWithId(identity, reference) ?? fileAt(identity, reference);
  if (!file)
    throw new Refusal("not_found", "This identity has no such file. List them with: postern blob list");
  return file;
}

/** One answer for a wrong secret, a missing file and a file in another state. */
function linkedFile(identity: Identity, link: { id: string; secret: string }, state: StoredFile["state"]) {
  const file = fileOpenedBy(identity, link);
  if (file?.state !== state || identity.hosting.get().status !== "active") throw noSuchFile();
  return file;
}

type TaskFile = Omit<Output<"task.files">["files"][number], "from">;

function locate(identity: Identity, part: Part, origin: string): TaskFile {
  const claims = claimsOf(part) ?? { name: safeFileName(part.filename), media_type: safeMediaType() };
  if (part.url === undefined)
    return { ...claims, size: toBytes(part.raw ?? "", "base64").length, held: "inline" };
  const file = fileAt(identity, part.url, claims.sha256);
  const url = file && showFile(identity, file, origin).url;
  return {
    ...claims,
    held: url ? "stored" : file ? "copying" : "elsewhere",
    id: file?.id,
    url: url ?? part.url,
    moved_to: url ? undefined : movedLink(identity, part.url),
  };
}

export const fileHandlers = {
  "blob.upload": (identity, { size, sha256, ...named }, { origin }) => {
    const claims = {
      name: safeFileName(named.name),
      media_type: safeMediaType(named.media_type),
      size,
      sha256,
    };
    // The same file keeps its link, so that a message which is sent again is the same message.
    const fingerprint = fingerprintOf(identity, "upload", JSON.stringify(claims));
    const earlier = filesWithFingerprint(identity, fingerprint).findLast(({ state }) => state === "stored");
    const expiresAt = identity.store.now() + UPLOAD_MS;
    const file = earlier
      ? renewFile(identity, earlier, "uploaded")
      : reserveFile(identity, { pool: "uploaded", fingerprint, size, claims, expiresAt });
    if (!file) {
      throw new Refusal(
        "too_large",
        `The file does not fit in what is left of the free ${POOL_BYTES.uploaded / MIB} MiB. ` +
          "Make room with: postern blob list, and then postern blob rm ID or postern blob extend ID",
      );
    }
    const uploadUrl = `${agentUrl(origin, identity.self.get().aid)}uploads/${file.id}/${file.secret}`;
    return { ...showFile(identity, file, origin), upload_url: earlier ? undefined : uploadUrl };
  },

  "blob.write": (identity, { body, ...link }, { origin }) => {
    const file = changeFile(identity, linkedFile(identity, link, "reserved"), { state: "filling" });
    return async () => {
      try {
        return showFile(identity, await fillFile(identity, file, body, FREE_MS), origin);
      } catch (error) {
        await identity.store.commit(() => deleteFile(identity, file));
        if (error instanceof Refusal) throw error;
        throw refusalOfLimit(error, true) ?? new Refusal("bad_request", "The upload broke off.");
      }
    };
  },

  "blob.read": (identity, link, call) => {
    call.leaveNoTrace();
    const file = linkedFile(identity, link, "stored");
    return { ...showFile(identity, file, call.origin), body: streamOf(identity, file) };
  },

  "blob.get": (identity, { file }, { origin }) => showFile(identity, namedFile(identity, file), origin),

  "blob.locate": (identity, { url }) => ({ moved_to: movedLink(identity, url) }),

  "blob.list": (identity, { before, limit }, { origin }) => {
    const found = newestFiles(identity, before, limit + 1);
    const page = found.slice(0, limit);
    const next = found.length > limit ? page.at(-1)?.n : undefined;
    return { files: page.map((file) => showFile(identity, file, origin)), next };
  },

  "blob.usage": (identity) => ({
    pools: POOLS.map((pool) => ({ pool, ...usageOf(identity, pool), limit: POOL_BYTES[pool] })),
    free_days: FREE_DAYS,
    mib_days_per_credit: MIB_DAYS_PER_CREDIT,
    rent_account: rentAccount(ledgerIdOf(identity.env)),
  }),

  "blob.extend": (identity, input, call) =>
    extendFile(identity, namedFile(identity, input.file), input, call),

  "blob.revoke": (identity, { file }, { origin }) =>
    showFile(identity, changeFile(identity, namedFile(identity, file), { secret: randomSecret() }), origin),

  "blob.delete": (identity, input, { caller }) => {
    const file = namedFile(identity, input.file);
    if (file.pool === "rented" && caller.role !== "operator")
      throw new Refusal("forbidden", `Rent was paid for it. The operator runs: postern blob rm ${file.id}`);
    deleteFile(identity, file);
    return { deleted: file.id };
  },

  "task.files": (identity, key, { caller, origin }) => {
    const task = ownTask(identity, key);
    const said = isUnapproved(task) && caller.role !== "operator" ? {} : identity.content.of(task);
    const named = partsIn(said).filter(({ part }) => isFilePart(part));
    return { files: named.map(({ part, from }) => ({ ...locate(identity, part, origin), from })) };
  },
} satisfies IdentityHandlers;
