// What the commands for messages, notifications and sessions share.

import { Option } from "commander";
import type { Output } from "../operations/index.ts";
import { type Task, textOf } from "../protocol/a2a.ts";
import { randomId } from "../protocol/crypto.ts";
import { outcomeOf } from "../protocol/post.ts";
import { noted } from "../protocol/task-state.ts";
import { shortName } from "./agents.ts";
import { hint, oneLine, print, shorten, table } from "./output.ts";
import { offerRetry } from "./retry.ts";
import type { IdentitySession } from "./session.ts";

export const messageIdOption = (): Option =>
  new Option("--message-id <id>", "sending the same id again sends nothing twice");

const SENTENCES = {
  delivered: "was delivered",
  held: "waits for the other side",
  queued: "has not arrived yet, and the node keeps trying",
  refused: "was refused",
  failed: "failed",
};

/** Sends a post, prints what became of it, and sets the exit status by that. */
export async function sendPost(
  me: IdentitySession,
  { messageId = randomId() }: { messageId?: string },
  send: (messageId: string) => Promise<Task>,
): Promise<Task> {
  const task = await send(messageId).catch(offerRetry("sending it", "--message-id", messageId));
  const outcome = outcomeOf(task);
  const sent = {
    id: task.id,
    to: noted(task, "peer_aid"),
    outcome,
    reason: noted(task, "reason"),
    seal: noted(task, "seal"),
  };
  print(sent, () => `${task.id} ${SENTENCES[outcome]}.`);
  if (outcome === "queued") hint(`Follow it with: ${me.command(`task get ${task.id}`)}`);
  if (outcome === "refused" || outcome === "failed") {
    hint(oneLine(`postern: ${sent.reason ?? outcome}: ${textOf(task.status.message?.parts ?? [])}`));
    process.exitCode = 1;
  }
  return task;
}

export const noticeTable = (notices: Output<"notify.list">["notifications"], whenEmpty: string): string[] =>
  table(
    notices.map(({ id, from, type, bytes, fee, summary }) => ({
      id,
      from: shortName(from),
      type,
      bytes,
      fee,
      summary: shorten(summary, 200),
    })),
    whenEmpty,
  );
