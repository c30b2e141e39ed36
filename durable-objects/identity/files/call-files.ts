// `accepts_files`: the node fetches and checks a call's files, so that its service follows no caller's link.
import type { Part } from "../../../src/protocol/a2a.ts";
import { toBytes } from "../../../src/protocol/bytes.ts";
import { type Claims, claimsOf, isFilePart, MAX_FILE_BYTES } from "../../../src/protocol/files.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import type { Outcome } from "../../../src/protocol/outcome.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { HOUR_MS, MINUTE_MS } from "../../../src/protocol/time.ts";
import type { Identity } from "../context.ts";
import { presentOrigin } from "../hosting.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { fingerprintOf, reserveFile, showFile } from "./catalog.ts";
import { fillFile } from "./chunks.ts";
import { type FetchFailure, failureOf, fetchInto } from "./fetching.ts";
import { noteUse, releaseFiles } from "./uses.ts";

/** For all of a call's files together. */
const FETCH_TIMEOUT_MS = 2 * MINUTE_MS;

/** The links end with the call, or after this if the call is slower. */
const LINK_MS = HOUR_MS;

/** A caller learns nothing of what answered at its link. */
const REASONS: Record<FetchFailure, string> = {
  unavailable: "file_unavailable",
  gone: "file_unavailable",
  mismatch: "file_mismatch",
  too_large: "file_too_large",
};

const notRun = (reason: string): Outcome => ({ effect: "UNAVAILABLE", reason });

function reserveFor(identity: Identity, task: StoredTask, claims: Claims, size: number, isFirst: boolean) {
  const current = identity.tasks.latest(task);
  if (isTerminal(current.state)) return undefined;
  // What an earlier try of an idempotent call left.
  if (isFirst && current.notes.callFiles) releaseFiles(identity, [task.n]);
  if (!current.notes.callFiles) identity.tasks.note(current, { callFiles: true });
  const fingerprint = fingerprintOf(identity, "call", task.id);
  const expiresAt = identity.store.now() + LINK_MS;
  const file = reserveFile(identity, { pool: "calls", fingerprint, size, claims, expiresAt });
  if (file) noteUse(identity, task, file);
  return file;
}

/** What the service gets as `args.files`, or why the call does not run. */
export async function stageFiles(
  identity: Identity,
  task: StoredTask,
  parts: Part[],
): Promise<JsonObject[] | Outcome> {
  const { store } = identity;
  const origin = presentOrigin(identity, task.notes.origin);
  const deadline = store.now() + FETCH_TIMEOUT_MS;
  const staged: JsonObject[] = [];
  let left = MAX_FILE_BYTES;
  for (const part of parts.filter(isFilePart)) {
    const claims = claimsOf(part);
    if (!claims) return notRun(REASONS.mismatch);
    const inline = toBytes(part.raw ?? "", "base64");
    const most = claims.size ?? (part.url === undefined ? inline.length : left);
    if (most > left) return notRun(REASONS.too_large);
    const reserved = await store.commit(() => reserveFor(identity, task, claims, most, staged.length === 0));
    if (!reserved) return notRun("busy");
    const fetch = { origin, timeoutMs: deadline - store.now(), keepMs: LINK_MS };
    const file = await (part.url === undefined
      ? fillFile(identity, reserved, [inline], LINK_MS).catch(failureOf)
      : fetchInto(identity, reserved, { ...fetch, url: part.url }));
    if (typeof file === "string") return notRun(REASONS[file]);
    left -= file.size;
    const { id: _id, pool: _pool, ...shown } = showFile(identity, file, origin);
    staged.push(shown);
  }
  return isTerminal(identity.tasks.latest(task).state) ? notRun("canceled") : staged;
}
