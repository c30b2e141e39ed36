import { callReplyWebhook, type WebhookAnswer } from "../../../src/outbound/reply-webhook.ts";
import { textOf } from "../../../src/protocol/a2a.ts";
import type { AutoReply } from "../../../src/protocol/config.ts";
import { outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import { isSettled, isTerminal } from "../../../src/protocol/task-state.ts";
import type { Settle } from "../../runtime/outbox.ts";
import type { Identity, IdentityJobs } from "../context.ts";
import { lane } from "../tasks/lanes.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";
import { endWith, recordLateResult, serviceCallFor, slowDown } from "./outcomes.ts";
import { addWebhookReply } from "./replies.ts";

/** Judged by the peer's list as it is now, so that withdrawing trust takes effect in mid-task. */
function responderFor({ settings, peers }: Identity, task: StoredTask): AutoReply | undefined {
  const responder = settings.get().config.auto_reply;
  if (!responder) return undefined;
  const { list } = peers.get(task.peer);
  const trusted = list === "trust" || task.trust === "local";
  const served = { trusted, listed: trusted || list === "allow", everyone: list !== "deny" }[
    responder.serves
  ];
  return served ? responder : undefined;
}

/** A message that no webhook answers stays in the inbox. */
export function offerToResponder(identity: Identity, task: StoredTask, messageId: string): void {
  if (responderFor(identity, task))
    identity.outbox.add(lane.messages(task), "answer", { task: task.n, messageId });
}

function settleAnswer(
  identity: Identity,
  task: StoredTask,
  responder: AutoReply,
  answer: WebhookAnswer,
  spoke: boolean,
): void {
  const awaitCallback = (current: StoredTask) =>
    slowDown(identity, current, "expire", responder.callback_timeout_ms);
  if (answer === "accepted") {
    if (!isSettled(task.state)) awaitCallback(task);
  } else if (!("reply" in answer)) {
    if (!isTerminal(task.state)) endWith(identity, task, answer);
  } else if (isTerminal(task.state)) {
    recordLateResult(identity, task, "OK", answer.reply);
  } else if (!spoke) {
    const state = answer.reply.state ?? "completed";
    const replied = addWebhookReply(identity, task, { ...answer.reply, state });
    if (replied.state === "working") awaitCallback(replied);
  }
}

export async function answerTask(
  identity: Identity,
  job: IdentityJobs["answer"],
  attempt: number,
): Promise<Settle> {
  const { store, tasks } = identity;
  const task = tasks.numbered(job.task);
  const responder = responderFor(identity, task);
  if (!responder || isTerminal(task.state)) return () => {};

  /** A streamed event has settled this turn, so the stream's end adds nothing. */
  let spoke = false;
  const ask = () => {
    const view = viewOf(identity, task);
    const message = view.history?.findLast(
      ({ messageId, role }) => messageId === job.messageId && role === "ROLE_USER",
    );
    const body = { text: textOf(message?.parts ?? []), message, task: view };
    return callReplyWebhook(serviceCallFor(identity, task, responder, body), async (event) => {
      const replied = await store.commit(() => addWebhookReply(identity, tasks.latest(task), event));
      spoke ||= isSettled(replied.state);
    });
  };
  // A second attempt means that the first was cut off, and the webhook may have acted on it.
  const answer = attempt > 1 ? outcomeOfFailure("interrupted") : await ask();
  return () => settleAnswer(identity, tasks.latest(task), responder, answer, spoke);
}
