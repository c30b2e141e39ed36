// A task's push notification configs.
import { and, eq, exists } from "drizzle-orm";
import type { A2aVersion, PushConfig } from "../../../src/protocol/a2a.ts";
import { KIB } from "../../../src/protocol/bytes.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { peerPushUrl } from "../../../src/protocol/ids.ts";
import { canonicalJson, jsonBytes } from "../../../src/protocol/json.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import type { Call } from "../../runtime/caller.ts";
import { callerReach } from "../../runtime/env.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { pushes, tasks } from "../schema.ts";
import { isPurged } from "../tasks/content-store.ts";
import { lane } from "../tasks/lanes.ts";
import { taskEnded } from "../tasks/lifecycle.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { callersTask } from "./caller-tasks.ts";
import { queuePushes } from "./push-queue.ts";
import { keyed, type Receiver, receiverOf, receiversOf } from "./push-receivers.ts";

const MAX_RECEIVERS = 5;
/** Registering uses no quota, and can replay the task's events, so it too is bounded. */
const MAX_REGISTRATIONS = 100;
const MAX_STRANGERS_BYTES = 8 * KIB;

/** Where a requester on another node is, if it has asked to be told of changes. */
export function requesterOrigin(identity: Identity, task: StoredTask): string | undefined {
  const receiver = receiversOf(identity, task).find(({ peer }) => peer === "remote");
  return receiver && new URL(receiver.config.url).origin;
}

function peerKind(task: StoredTask, url: string, origin: string): Receiver["peer"] {
  if (url === peerPushUrl(origin, task.peer)) return "local";
  return url === peerPushUrl(URL.parse(url)?.origin ?? "", task.peer) ? "remote" : undefined;
}

/** The receiver is told of changes after `sentSeq`. */
export function registerPush(
  identity: Identity,
  task: StoredTask,
  {
    version,
    sentSeq = task.stateSeq,
    ...request
  }: { config: PushConfig; version: A2aVersion; sentSeq?: number },
  call: Call,
) {
  // No purge would come for its credentials.
  if (isPurged(task)) throw taskEnded(task);
  const receivers = receiversOf(identity, task);
  // A stock client repeats its config, with no id, in every message of a conversation.
  const { id, url } = request.config;
  const earlier = receivers.find(({ config }) => (id ? config.id === id : config.url === url));
  const config = { ...request.config, id: id ?? earlier?.config.id ?? randomId(), taskId: task.id };
  if (earlier?.version === version && canonicalJson(earlier.config) === canonicalJson(config))
    return { config, task };

  const peer = peerKind(task, url, call.origin);
  const problem = peer === "local" ? undefined : urlProblem(url, callerReach(identity.env));
  if (problem) throw new Refusal("bad_request", `The push notification url ${problem}.`);
  const pushConfigs = (task.notes.pushConfigs ?? 0) + 1;
  if ((!earlier && receivers.length >= MAX_RECEIVERS) || pushConfigs > MAX_REGISTRATIONS) {
    throw new Refusal(
      "bad_request",
      `A task takes ${MAX_RECEIVERS} push notification configs at a time, and ${MAX_REGISTRATIONS} in all.`,
    );
  }
  const kept = [config, ...receivers.filter((other) => other !== earlier).map((other) => other.config)];
  if (task.trust === "public" && jsonBytes(kept) > MAX_STRANGERS_BYTES) {
    throw new Refusal(
      "too_large",
      `An unlisted caller's push notification configs may take ${MAX_STRANGERS_BYTES} bytes a task.`,
    );
  }
  const sealed = identity.self.get().vault.seal(`push:${task.id}`, { config, version, peer });
  identity.store.db
    .insert(pushes)
    .values({ task: task.n, id: config.id, sentSeq, sealed })
    .onConflictDoUpdate({ target: [pushes.task, pushes.id], set: { sealed } })
    .run();
  return { config, task: identity.tasks.note(task, { pushConfigs }) };
}

/** Whoever held a revoked token may have registered them. Their queued jobs find no receiver, and end. */
export function dropPushesTo({ store: { db } }: Identity, peer: string): void {
  const theirs = db
    .select({ n: tasks.n })
    .from(tasks)
    .where(and(eq(tasks.n, pushes.task), eq(tasks.peer, peer)));
  db.delete(pushes).where(exists(theirs)).run();
}

export const pushHandlers = {
  "a2a.push.create": (identity, { version, afterSeq, ...config }, call) => {
    const task = callersTask(identity, config.taskId, call.caller);
    const registered = registerPush(identity, task, { config, version, sentSeq: afterSeq }, call);
    queuePushes(identity, registered.task);
    return registered.config;
  },

  "a2a.push.get": (identity, { taskId, id }, { caller }) => {
    const receiver = receiverOf(identity, callersTask(identity, taskId, caller), id);
    if (!receiver) throw new Refusal("not_found", "The task has no such push notification config.");
    return receiver.config;
  },

  "a2a.push.list": (identity, { taskId }, { caller }) => ({
    configs: receiversOf(identity, callersTask(identity, taskId, caller)).map(({ config }) => config),
    nextPageToken: "",
  }),

  "a2a.push.delete": (identity, { taskId, id }, { caller }) => {
    const task = callersTask(identity, taskId, caller);
    identity.store.db.delete(pushes).where(keyed(task, id)).run();
    identity.outbox.clear(lane.push(task, id));
    return {};
  },
} satisfies IdentityHandlers;
