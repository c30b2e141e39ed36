import type { Input, OperationOf } from "../../../src/operations/index.ts";
import { type Link, NoAnswer } from "../../../src/outbound/link.ts";
import { nodeLink, PEER_PUSH_ID, sendOptions } from "../../../src/outbound/node-link.ts";
import { stockLink } from "../../../src/outbound/stock-link.ts";
import { AID_PATTERN, peerPushUrl } from "../../../src/protocol/ids.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isLoopback } from "../../../src/protocol/url-guard.ts";
import { callObject } from "../../runtime/call-object.ts";
import type { Envelope } from "../../runtime/caller.ts";
import { operatorReach } from "../../runtime/env.ts";
import { isInconclusive, signingAfresh } from "../as-peer.ts";
import type { Identity } from "../context.ts";
import { presentOrigin } from "../hosting.ts";
import { asPeer, type Self } from "../keys.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { planLookFor } from "./follow-move.ts";

/** A stock server has no AID, and so no receipts and no task ids that the requester can predict. */
export const isStock = (task: StoredTask): boolean => !AID_PATTERN.test(task.peer);

/** The same operations as over HTTPS, by RPC: a Worker cannot fetch itself. */
function localLink(identity: Identity, task: StoredTask, self: Self, origin: string): Link {
  const { ownCall } = task.notes;
  const asOwner = { kind: "owner", aid: self.aid, key: self.history.current.owner_key } as const;
  const envelope: Envelope = ownCall ? { credential: asOwner, origin, relayed: true } : asPeer(self, origin);
  const run = <Name extends OperationOf<"identity">>(operation: Name, input: Input<Name>) =>
    callObject(identity.env, task.peer, operation, envelope, input);
  return {
    send: async (message, waitForResult) => ({
      task: await run("a2a.send", {
        message: { ...message, role: "ROLE_USER" },
        configuration: sendOptions(waitForResult),
        version: "1.0",
      }),
    }),
    get: (id, historyLength) => run("a2a.get", { id, historyLength }),
    cancel: (id) => run("a2a.cancel", { id }),
    subscribe: (taskId, afterSeq) =>
      run("a2a.push.create", {
        taskId,
        id: PEER_PUSH_ID,
        url: peerPushUrl(origin, self.aid),
        afterSeq,
        version: "1.0",
      }),
  };
}

function linkOf(identity: Identity, task: StoredTask, self: Self): Link {
  const { url } = task.notes;
  const origin = presentOrigin(identity, task.notes.origin);
  if (!url) return localLink(identity, task, self, origin);
  const reach = operatorReach(identity.env);
  if (isStock(task)) {
    const { token } = identity.peers.get(task.peer);
    return stockLink(url, token ? self.vault.openText(`peer:${task.peer}`, token) : undefined, reach);
  }
  const reachable = !isLoopback(new URL(origin)) || isLoopback(new URL(url));
  return nodeLink(
    url,
    { role: "peer", ...self },
    reach,
    reachable ? peerPushUrl(origin, self.aid) : undefined,
    () => identity.store.commit(() => planLookFor(identity, task, "card")),
  );
}

/** Uses the task's link, and returns its two kinds of failure as values. */
export async function overLink<Value>(
  identity: Identity,
  task: StoredTask,
  use: (link: Link) => Promise<Value>,
): Promise<Value | NoAnswer | Refusal> {
  let asked = 0;
  const ask = (self: Self) => {
    asked += 1;
    return use(linkOf(identity, task, self));
  };
  try {
    return await (isStock(task) ? ask(identity.self.get()) : signingAfresh(identity, ask));
  } catch (error) {
    if (!(error instanceof NoAnswer || error instanceof Refusal)) throw error;
    // A provider that has taken these credentials before is worth trying until it does again.
    if (error instanceof Refusal && error.code === "unauthorized")
      return task.notes.remote && !isStock(task) ? new NoAnswer(error.message, true) : error;
    // A twin of the first request may have acted, whatever became of the last.
    if (asked > 1) return new NoAnswer(error.message, true);
    return error instanceof Refusal && isInconclusive(error)
      ? new NoAnswer(error.message, error.retry?.effect_status !== "UNAVAILABLE")
      : error;
  }
}
