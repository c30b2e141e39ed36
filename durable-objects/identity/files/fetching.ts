// Fetching a linked file into storage. The link is another agent's choice, so it gets a caller's reach.
import { guardedFetch } from "../../../src/outbound/guarded-fetch.ts";
import { fileUrl, readFileUrl } from "../../../src/protocol/files.ts";
import { Refusal, type RefusalCode } from "../../../src/protocol/refusal.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import { callObject } from "../../runtime/call-object.ts";
import { callerReach } from "../../runtime/env.ts";
import type { Identity } from "../context.ts";
import { presentOrigin } from "../hosting.ts";
import { clearChunks, type StoredFile } from "./catalog.ts";
import { fillFile } from "./chunks.ts";

/** Only `unavailable` may pass with time. */
export type FetchFailure = "unavailable" | "gone" | "mismatch" | "too_large";

const FAILURES: Partial<Record<RefusalCode, FetchFailure>> = {
  not_found: "gone",
  unknown_agent: "gone",
  not_verified: "mismatch",
  too_large: "too_large",
};

export const failureOf = (error: unknown): FetchFailure =>
  (error instanceof Refusal && FAILURES[error.code]) || "unavailable";

interface Fetch {
  url: string;
  /** This node's. */
  origin: string;
  timeoutMs: number;
  keepMs: number;
}

/** The same link at the address that its owner has now, if that is known to be another. */
export function movedLink(identity: Identity, url: string): string | undefined {
  const link = readFileUrl(url);
  if (!link) return undefined;
  const address = identity.peers.get(link.aid).url;
  const origin = address ? new URL(address).origin : presentOrigin(identity, link.origin);
  return origin === link.origin ? undefined : fileUrl(origin, link);
}

async function fetchFrom(
  identity: Identity,
  file: StoredFile,
  { url, origin, timeoutMs, keepMs }: Fetch,
): Promise<StoredFile | FetchFailure> {
  const { env } = identity;
  const link = readFileUrl(url);
  // A Worker cannot fetch itself.
  if (link && presentOrigin(identity, link.origin) === presentOrigin(identity, origin)) {
    const asNode = { credential: { kind: "node" }, origin, relayed: true } as const;
    return callObject(env, link.aid, "blob.read", asNode, { id: link.id, secret: link.secret })
      .then(({ body }) => fillFile(identity, file, body, keepMs))
      .catch(failureOf);
  }
  const reach = callerReach(env);
  if (urlProblem(url, reach)) return "gone";
  const fetched = await guardedFetch(
    { url, method: "GET", headers: {}, timeoutMs, reach },
    async (response) => {
      if (response.status >= 500 || response.status === 429) return "unavailable";
      if (response.status !== 200) return "gone";
      return fillFile(identity, file, response.body ?? [], keepMs).catch(failureOf);
    },
  );
  return "failure" in fetched ? "unavailable" : fetched.value;
}

/** The link as it was written comes first, since the known address may be the older of the two. */
export async function fetchInto(
  identity: Identity,
  file: StoredFile,
  fetch: Fetch,
): Promise<StoredFile | FetchFailure> {
  const { store } = identity;
  const deadline = store.now() + fetch.timeoutMs;
  const first = await fetchFrom(identity, file, fetch);
  const url = typeof first === "string" && store.now() < deadline && movedLink(identity, fetch.url);
  if (!url) return first;
  await store.commit(() => clearChunks(identity, file));
  const second = await fetchFrom(identity, file, { ...fetch, url, timeoutMs: deadline - store.now() });
  return second === "gone" ? first : second;
}
