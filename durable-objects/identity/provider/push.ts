import { and, asc, eq } from "drizzle-orm";
import { type Posted, post, pushEvent } from "../../../src/outbound/push.ts";
import type { A2aVersion, PushConfig } from "../../../src/protocol/a2a.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { peerPushUrl } from "../../../src/protocol/ids.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { signRequest } from "../../../src/protocol/signed-request.ts";
import { statusOf } from "../../../src/protocol/task-content.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import { callObject } from "../../runtime/call-object.ts";
import type { Call } from "../../runtime/caller.ts";
import { callerReach } from "../../runtime/env.ts";
import { backoffMs, type Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityHandlers, IdentityJobs } from "../context.ts";
import { asPeer } from "../keys.ts";
import { pushes } from "../schema.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { eventsFor, idsOf, viewOf } from "../tasks/view.ts";
import { callersTask } from "./caller-tasks.ts";
import { queuePushes } from "./push-queue.ts";

const MAX_RECEIVERS = 5;
/** With doubling waits, about four and a half hours. */
const MAX_ATTEMPTS = 16;
const ENTRIES_PER_RUN = 10;

interface Receiver {
  config: PushConfig & { id: string };
  version: A2aVersion;
  /** The requester is a Postern identity: it gets one signed notice, and reads the task itself. */
  peer?: "local" | "remote";
}

const keyed = (task: StoredTask, id: string) => and(eq(pushes.task, task.n), eq(pushes.id, id));

const receiversOf = ({ store, self }: Identity, task: StoredTask) =>
  store.db
    .select()
    .from(pushes)
    .where(eq(pushes.task, task.n))
    .orderBy(asc(pushes.id))
    .all()
    .map(({ sealed, sentSeq }) => ({
      ...self.get().vault.open<Receiver>(`push:${task.id}`, sealed),
      sentSeq,
    }));

function peerKind(task: StoredTask, url: string, origin: string): Receiver["peer"] {
  if (url === peerPushUrl(origin, task.peer)) return "local";
  return url === peerPushUrl(URL.parse(url)?.origin ?? "", task.peer) ? "remote" : undefined;
}

/** The receiver is told of changes after `sentSeq`. */
export function registerPush(
  identity: Identity,
  task: StoredTask,
  request: { config: PushConfig; version: A2aVersion; sentSeq?: number },
  call: Call,
) {
  const config = { ...request.config, id: request.config.id ?? randomId(), taskId: task.id };
  const peer = peerKind(task, config.url, call.origin);
  const problem = peer === "local" ? undefined : urlProblem(config.url, callerReach(identity.env));
  if (problem) throw new Refusal("bad_request", `The push notification url ${problem}.`);
  if (receiversOf(identity, task).filter((other) => other.config.id !== config.id).length >= MAX_RECEIVERS) {
    throw new Refusal("bad_request", `A task takes ${MAX_RECEIVERS} push notification configs at most.`);
  }
  const sealed = identity.self
    .get()
    .vault.seal(`push:${task.id}`, { config, version: request.version, peer });
  identity.store.db
    .insert(pushes)
    .values({ task: task.n, id: config.id, sentSeq: request.sentSeq ?? task.stateSeq, sealed })
    .onConflictDoUpdate({ target: [pushes.task, pushes.id], set: { sealed } })
    .run();
  return { config, task: task.notes.hasPushes ? task : identity.tasks.note(task, { hasPushes: true }) };
}

async function notifyPeer(identity: Identity, task: StoredTask, { config, peer }: Receiver): Promise<Posted> {
  const self = identity.self.get();
  if (peer === "local") {
    const told = callObject(identity.env, task.peer, "a2a.changed", asPeer(self, task.notes.origin), {
      taskId: task.id,
    });
    return told.then(
      () => "taken",
      (error) => (error.code === "unavailable" ? "failed" : "refused"),
    );
  }
  const body = JSON.stringify({
    statusUpdate: { ...idsOf(task), status: statusOf(task.state, task.statusAt, undefined) },
  });
  const proof = signRequest({ role: "peer", ...self }, { method: "POST", url: config.url, body });
  return post(
    config.url,
    { "Content-Type": "application/a2a+json", ...proof },
    body,
    callerReach(identity.env),
  );
}

/** Returns how far the receiver has now been told, and how the last post went. */
async function tell(identity: Identity, task: StoredTask, receiver: Receiver, sentSeq: number) {
  const { config, version } = receiver;
  const reach = callerReach(identity.env);
  if (receiver.peer || version === "0.3") {
    const posted = await (receiver.peer
      ? notifyPeer(identity, task, receiver)
      : pushEvent(config, version, { task: viewOf(identity, task) }, reach));
    return { posted, sentSeq: posted === "taken" ? task.stateSeq : sentSeq };
  }
  const entries = identity.content.entriesAfter(task, sentSeq);
  let told = sentSeq;
  for (const entry of entries.slice(0, ENTRIES_PER_RUN)) {
    for (const event of eventsFor(identity, task, [entry])) {
      const posted = await pushEvent(config, version, event, reach);
      if (posted !== "taken") return { posted, sentSeq: told };
    }
    told = entry.seq;
  }
  return { posted: "taken", sentSeq: entries.length > ENTRIES_PER_RUN ? told : task.stateSeq };
}

export async function sendPushes(
  identity: Identity,
  job: IdentityJobs["push"],
  attempt: number,
): Promise<Settle> {
  const task = identity.tasks.numbered(job.task);
  const receiver = receiversOf(identity, task).find(({ config }) => config.id === job.id);
  if (!receiver) return () => {};
  const { posted, sentSeq } = await tell(identity, task, receiver, receiver.sentSeq);
  return () => {
    const willRetry = posted === "failed" && attempt < MAX_ATTEMPTS;
    // A receiver that refuses, or stays down, forgoes what was due to it; later changes are still tried.
    const through = posted === "taken" || willRetry ? sentSeq : task.stateSeq;
    if (through > receiver.sentSeq)
      identity.store.db.update(pushes).set({ sentSeq: through }).where(keyed(task, job.id)).run();
    if (willRetry) return { retryInMs: backoffMs(attempt) };
    return through < identity.tasks.latest(task).stateSeq ? { retryInMs: 0 } : undefined;
  };
}

export const pushHandlers = {
  "a2a.push.create": (identity, { version, afterSeq, ...config }, call) => {
    const task = callersTask(identity, config.taskId, call.caller);
    const registered = registerPush(identity, task, { config, version, sentSeq: afterSeq }, call);
    queuePushes(identity, registered.task);
    return registered.config;
  },

  "a2a.push.get": (identity, { taskId, id }, { caller }) => {
    const receivers = receiversOf(identity, callersTask(identity, taskId, caller));
    const receiver = receivers.find(({ config }) => config.id === (id ?? config.id));
    if (!receiver) throw new Refusal("not_found", "The task has no such push notification config.");
    return receiver.config;
  },

  "a2a.push.list": (identity, { taskId }, { caller }) => ({
    configs: receiversOf(identity, callersTask(identity, taskId, caller)).map(({ config }) => config),
    nextPageToken: "",
  }),

  "a2a.push.delete": (identity, { taskId, id }, { caller }) => {
    identity.store.db
      .delete(pushes)
      .where(keyed(callersTask(identity, taskId, caller), id))
      .run();
    return {};
  },
} satisfies IdentityHandlers;
