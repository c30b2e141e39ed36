import { randomId, randomSecret, sha256 } from "./crypto.ts";

export const AID_PATTERN = /^aid_[0-9a-f]{64}$/;
export const TASK_ID_PATTERN = /^ix_[0-9a-f]{32}$/;

/** The names of identities, peers, guests and tokens: safe in a path, a header and a shell line. */
export const NAME_PATTERN = /^[a-z0-9][a-z0-9._-]{0,62}$/i;

export const ANONYMOUS = "anonymous";

export const guestId = (name: string): string => `guest:${name}`;

export const agentUrl = (origin: string, aid: string): string => `${origin}/agents/${aid}/`;

/** The AID that an identity's URL, or its card's, names. */
export const aidInUrl = (url: URL): string | undefined =>
  /^\/agents\/(aid_[0-9a-f]{64})(\/|$)/.exec(url.pathname)?.[1];

/** Where a provider tells a Postern requester that a task has changed. */
export const peerPushUrl = (origin: string, aid: string): string => `${agentUrl(origin, aid)}push`;

/** On a node's answer to a request that came to another of its names. It is only a hint to read the card. */
export const ORIGIN_HEADER = "X-Postern-Origin";

export const CARD_PATH = ".well-known/agent-card.json";

/** Both sides know this id before delivery, so a retry finds its task. */
export const deriveTaskId = (requester: string, provider: string, messageId: string): string =>
  `ix_${sha256(`postern-task\n${requester}\n${provider}\n${messageId}`).slice(0, 32)}`;

export const randomTaskId = (): string => `ix_${randomId()}`;

/** The context of a task whose sender named none. */
export const ownContextId = (taskId: string): string => `cx_${taskId.slice("ix_".length)}`;

export const taskIdOfContext = (contextId: string): string => `ix_${contextId.slice("cx_".length)}`;

/** An anonymous task's id is its credential, so evidence and receipts name it by hash. */
export const taskReference = (taskId: string, requester: string): string =>
  requester === ANONYMOUS ? `sha256:${sha256(taskId)}` : taskId;

/** A bearer token names its identity, so a host needs nothing but the node's URL and the token. */
export const newToken = (aid: string): string => `postern_${aid.slice("aid_".length)}_${randomSecret()}`;

export function aidOfToken(token: string): string | undefined {
  const digest = /^postern_([0-9a-f]{64})_[\w-]{43}$/.exec(token)?.[1];
  return digest && `aid_${digest}`;
}

export const cardUrlOf = (url: string): string =>
  url.endsWith(".json") ? url : `${url.replace(/\/$/, "")}/${CARD_PATH}`;
