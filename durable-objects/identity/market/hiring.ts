// The identity as a job's creator, and so as the requester of each seat's task.

import type { Input } from "../../../src/operations/index.ts";
import { DEFAULT_DELIVERY_MS } from "../../../src/operations/tasks.ts";
import type { SignedAuthorization } from "../../../src/protocol/authorization.ts";
import { deriveTaskId } from "../../../src/protocol/ids.ts";
import { JOB_KEY, type JobTerms, purposeOfJob, SEAT_KEY } from "../../../src/protocol/job.ts";
import { Refusal, unlessAbsent } from "../../../src/protocol/refusal.ts";
import type { SpendRefusal, Tier } from "../../../src/protocol/spending.ts";
import { isTerminal } from "../../../src/protocol/task-state.ts";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import { callObject, THE_NODE } from "../../runtime/call-object.ts";
import { type Call, fromNode } from "../../runtime/caller.ts";
import { ledgerIdOf } from "../../runtime/ledger-id.ts";
import { isInSubnet } from "../../runtime/notices.ts";
import { knownTarget } from "../agents.ts";
import { announce } from "../announce.ts";
import { askAsPeer } from "../as-peer.ts";
import { identify } from "../authenticate.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { presentOrigin } from "../hosting.ts";
import { authorize, isPayee, refusalOf, remedy } from "../payments/spending.ts";
import { QUEUED, queueMessage, requestCancel, sendOpening } from "../requester/delegate.ts";
import { advance } from "../tasks/lifecycle.ts";
import { messageOn } from "../tasks/view.ts";
import { engage, forgetIfRefused, randomPartFor } from "./engagements.ts";

const HOLD_WITHIN_MS = 5 * MINUTE_MS;

/** The limits apply to the sum, so that no number of seats gets a reward under them. */
function authorizeRewards(identity: Identity, id: string, { reward, seats }: JobTerms, tier: Tier) {
  const orderOf = (amount: number) => ({
    tier,
    listPrice: amount,
    payeeVettedLater: true,
    terms: {
      amount,
      payee: null,
      ledger: ledgerIdOf(identity.env),
      purpose: purposeOfJob(id),
      expires_at: identity.store.now() + HOLD_WITHIN_MS,
    },
  });
  const refuse = ({ message }: SpendRefusal): never => {
    const command = remedy(identity, reward * seats, "postern jobs create …");
    throw new Refusal("forbidden", `${message} The operator posts it with: ${command}`);
  };
  const refusal = refusalOf(identity, orderOf(reward * seats));
  if (refusal) refuse(refusal);
  return Array.from({ length: seats }, (): SignedAuthorization => {
    const signed = authorize(identity, orderOf(reward));
    return "limit" in signed ? refuse(signed) : signed;
  });
}

function post(identity: Identity, id: string, terms: JobTerms, { caller, origin }: Call) {
  const tier = caller.role === "operator" ? "manual" : "agent";
  const holds = terms.reward > 0 ? authorizeRewards(identity, id, terms, tier) : [];
  const listedPayeesOnly = terms.reward > 0 && tier !== "manual";
  const posting = { id, terms, holds, listedPayeesOnly, creator: identity.self.get().aid };
  const isNew = engage(identity, { id, role: "creator" });
  return () =>
    callObject(identity.env, THE_NODE, "job.post", fromNode(origin), posting).catch(
      forgetIfRefused(identity, id, isNew),
    );
}

/** The job tells of each change at least once and in order, so each step here can be repeated. */
function mirrorSeat(
  identity: Identity,
  change: Input<"jobs.changed">,
  { caller, origin: postedAt }: Call,
): void {
  const call = { caller, origin: presentOrigin(identity, postedAt) };
  const { id, worker, url, state, submissions, text } = change;
  const parts = [{ text }];
  const metadata = { [JOB_KEY]: id, [SEAT_KEY]: state };
  const target = url && state === "accepted" && knownTarget(identity, url, call.origin);
  if (target) {
    const message = { messageId: id, role: "ROLE_USER" as const, parts, metadata };
    const opening = { message, withinMs: DEFAULT_DELIVERY_MS, facts: { [JOB_KEY]: id }, notes: { job: id } };
    return void sendOpening(identity, target, opening, call);
  }
  const task = identity.tasks.find("requester", deriveTaskId(identity.self.get().aid, worker, id));
  if (!task || isTerminal(task.state) || state === "submitted") return;
  if (state !== "approved" && state !== "rejected") return void requestCancel(identity, task);

  const message = { ...messageOn(task, "ROLE_USER", parts, `${id}:${state}:${submissions}`), metadata };
  if (identity.content.of(task).history.some(({ messageId }) => messageId === message.messageId)) return;
  const told = advance(identity, task, { state: "working", messages: [message], facts: QUEUED });
  queueMessage(identity, told, message.messageId, DEFAULT_DELIVERY_MS);
}

export const hiringHandlers = {
  "jobs.create":
    (identity, { posting_id, ...terms }, call) =>
    async () => {
      const { env, self, store } = identity;
      const id = `job_${randomPartFor(identity, "job", posting_id)}`;
      // Asked first, so that a retry signs for nothing and so counts against no limit.
      const earlier =
        posting_id &&
        (await callObject(env, THE_NODE, "job.recall", fromNode(call.origin), { id, terms }).catch(
          unlessAbsent,
        ));
      if (earlier) return earlier;
      if (terms.subnet && !(await isInSubnet(env, terms.subnet, { id: self.get().aid })))
        throw new Refusal("not_found", "This identity is a member of no such subnet on its own node.");
      return (await store.commit(() => post(identity, id, terms, call)))();
    },

  "jobs.review": (identity, verdict, call) => () =>
    askAsPeer(identity, { ownOrigin: call.origin }, "job.review", verdict),

  "jobs.cancel": (identity, key, call) => () =>
    askAsPeer(identity, { ownOrigin: call.origin }, "job.cancel", key),

  "jobs.vet": (identity, { worker, keys, listedPayeesOnly }) => ({
    accepted:
      (!keys || identify(identity, { kind: "peer", aid: worker, keys }) !== undefined) &&
      identity.hosting.get().status === "active" &&
      identity.peers.get(worker).list !== "deny" &&
      (!listedPayeesOnly || isPayee(identity, worker)),
  }),

  "jobs.changed": (identity, change, call) => {
    const { id: job, worker, state } = change;
    if (state === "submitted")
      announce(identity, "job.submitted", { job, worker, command: `postern jobs get ${job}` });
    identity.chain.append("anet.job.seat", { job, peer: worker, state, submissions: change.submissions });
    try {
      mirrorSeat(identity, change, call);
    } catch (error) {
      // A task that is full, or cannot be opened, must not keep the seat's later changes from the creator.
      if (!(error instanceof Refusal)) throw error;
    }
    return {};
  },
} satisfies IdentityHandlers;
