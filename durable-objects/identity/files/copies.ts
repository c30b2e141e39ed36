// The files that tasks name. A part is never rewritten, since receipts cover it; the recipient keeps a
// copy beside it, so that it does not depend on the sender's node.
import type { Part } from "../../../src/protocol/a2a.ts";
import { claimsOf, MAX_FILE_BYTES, readFileUrl } from "../../../src/protocol/files.ts";
import type { Content } from "../../../src/protocol/task-content.ts";
import type { TaskRole } from "../../../src/protocol/task-state.ts";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import {
  clearChunks,
  copyLane,
  deleteFile,
  FREE_MS,
  fileOpenedBy,
  filesWithFingerprint,
  fileWithId,
  fingerprintOf,
  renewFile,
  reserveFile,
  type StoredFile,
} from "./catalog.ts";
import { fetchInto } from "./fetching.ts";
import { noteUse } from "./uses.ts";

const COPY_TIMEOUT_MS = 10 * MINUTE_MS;

/** With backoff, about a day. */
const MAX_TRIES = 36;

/** These start at once, and share one invocation's allowance of subrequests. */
const COPIES_AT_ONCE = 8;

type Said = Partial<Pick<Content, "history" | "artifacts">>;

export const partsIn = ({ history = [], artifacts = [] }: Said): { part: Part; from: TaskRole }[] => [
  ...history.flatMap(({ role, parts }) =>
    parts.map((part) => ({ part, from: role === "ROLE_USER" ? "requester" : "provider" }) as const),
  ),
  ...artifacts.flatMap(({ parts }) => parts.map((part) => ({ part, from: "provider" }) as const)),
];

export function ownFileAt(identity: Identity, url: string): StoredFile | undefined {
  const link = readFileUrl(url);
  return link?.aid === identity.self.get().aid ? fileOpenedBy(identity, link) : undefined;
}

/** The identity's own file at this link, or its copy of another's. */
export function fileAt(identity: Identity, url: string, sha256?: string): StoredFile | undefined {
  const own = ownFileAt(identity, url);
  const candidates = own ? [own] : filesWithFingerprint(identity, fingerprintOf(identity, "copy", url));
  return candidates.find(({ claims }) => !sha256 || claims.sha256 === sha256);
}

/** Only someone whom the identity chose to deal with gets room, so a stranger cannot fill it. */
function deservesCopies({ peers }: Identity, task: StoredTask): boolean {
  const { list } = peers.get(task.peer);
  return list ? list !== "deny" : task.role === "requester" || task.notes.approved === true;
}

/** In the commit that adds `said` to the task. */
export function noteFiles(identity: Identity, task: StoredTask, said: Said): void {
  const { store, outbox } = identity;
  let started = 0;
  for (const { part, from } of partsIn(said)) {
    const claims = part.url && claimsOf(part);
    if (!part.url || !claims) continue;
    const received = from !== task.role;
    if (received && !deservesCopies(identity, task)) continue;
    const { size, sha256 } = claims;
    const known = fileAt(identity, part.url, sha256);
    if (known) {
      noteUse(identity, task, known);
      if (received && known.source) renewFile(identity, known, "received");
    } else if (received && sha256 && size !== undefined && size <= MAX_FILE_BYTES) {
      const fingerprint = fingerprintOf(identity, "copy", part.url);
      const wanted = { fingerprint, size, claims, source: part.url, expiresAt: store.now() + FREE_MS };
      const file = reserveFile(identity, { ...wanted, pool: "received" });
      if (!file) continue;
      noteUse(identity, task, file);
      const at = store.now() + Math.floor(started / COPIES_AT_ONCE) * backoffMs(1);
      outbox.schedule(copyLane(file), "copyFile", { id: file.id, origin: task.notes.origin }, at);
      started += 1;
    }
  }
}

export async function copyFile(
  identity: Identity,
  { id, origin }: IdentityJobs["copyFile"],
  attempt: number,
): Promise<Settle> {
  const file = fileWithId(identity, id);
  if (!file?.source || file.state === "stored") return () => {};
  if (attempt > 1) await identity.store.commit(() => clearChunks(identity, file));
  const fetch = { url: file.source, origin, timeoutMs: COPY_TIMEOUT_MS, keepMs: FREE_MS };
  const copied = await fetchInto(identity, file, fetch);
  return () => {
    if (copied === "unavailable" && attempt < MAX_TRIES) return { retryInMs: backoffMs(attempt) };
    if (typeof copied === "string") deleteFile(identity, file);
  };
}
