import type { Command } from "commander";
import type { Task } from "../../protocol/a2a.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { MAX_PAGE, outcomeOf, SESSION_SECONDS, sessionStatusOf } from "../../protocol/post.ts";
import { noted } from "../../protocol/task-state.ts";
import { AGENT_HELP, recipientOf } from "../agents.ts";
import { jsonArgument, wholeNumber } from "../arguments.ts";
import { chat } from "../chat.ts";
import { hint, print } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { messageIdOption, noticeTable, sendPost } from "../post-view.ts";
import { sealMemoryInUse } from "../seal-home.ts";
import { asIdentity } from "../session.ts";

interface InviteOptions {
  text?: string;
  ttlSeconds?: number;
  metadata?: JsonObject;
  messageId?: string;
}

async function invite(agent: string, options: InviteOptions): Promise<void> {
  const me = asIdentity();
  const { text, ttlSeconds: ttl_seconds, metadata } = options;
  const invitation = { to: recipientOf(agent, me.node), text, ttl_seconds, metadata };
  const task = await sendPost(me, options, (message_id) =>
    me.run("session.invite", { ...invitation, message_id }),
  );
  if (sealMemoryInUse(me.aid)) hint("An invitation is never sealed; only the lines of a session can be.");
  if (outcomeOf(task) === "held")
    hint(`Wait for it, and talk, with: ${me.command(`session chat ${task.id}`)}`);
}

async function pending({ limit }: { limit: number }): Promise<void> {
  const me = asIdentity();
  const sessions = await newest(limit, MAX_PAGE, async (page) => {
    const { sessions: items, next } = await me.run("session.pending", page);
    return { items, next };
  });
  print({ sessions }, () => noticeTable(sessions, "No invitation is waiting."));
}

function printSession(task: Task): void {
  const { id } = task;
  const status = sessionStatusOf(task);
  const ends_at = noted(task, "session_ends_at");
  print({ id, status, peer: noted(task, "peer_aid"), ends_at }, () =>
    status === "live" ? `${id} is live until ${ends_at}.` : `${id} is ${status}.`,
  );
}

export function sessionCommands(program: Command): void {
  const session = program.command("session").description("Live, two-way text for a limited time");
  const { least, most, fallback } = SESSION_SECONDS;

  session
    .command("invite")
    .description("Invite an agent to a session")
    .argument("<agent>", AGENT_HELP)
    .option("--text <text>", "what it is for; 200 characters at most")
    .option(
      "--ttl-seconds <seconds>",
      `how long it lasts once accepted (default: ${fallback})`,
      wholeNumber(least, most),
    )
    .option("--metadata <json>", "one JSON object, for the invitee to read", jsonArgument)
    .addOption(messageIdOption())
    .action(invite);

  session
    .command("pending")
    .description("List the invitations that wait for an answer")
    .addOption(limitOption(50))
    .action(pending);

  session
    .command("chat")
    .description("Send each line of standard input, and show the other side's as they come")
    .argument("<id>")
    .option("--close", "close the session when the input ends, instead of listening on")
    .action((id: string, options: { close?: boolean }) => chat(asIdentity(), id, options));

  for (const [verb, description] of [
    ["accept", "Accept an invitation, which starts the session's time"],
    ["reject", "Decline an invitation"],
    ["close", "End a session, or withdraw an invitation"],
  ] as const) {
    session
      .command(verb)
      .description(description)
      .argument("<id>")
      .action(async (id: string) => printSession(await asIdentity().run(`session.${verb}`, { id })));
  }
}
