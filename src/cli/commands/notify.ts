import type { Command } from "commander";
import { credits } from "../../protocol/authorization.ts";
import { MAX_FEE, MAX_PAGE, MAX_TTL_HOURS, notificationFields } from "../../protocol/post.ts";
import { SEAL } from "../../protocol/sealed.ts";
import { noted, stateOf } from "../../protocol/task-state.ts";
import { isoTime } from "../../protocol/time.ts";
import { AGENT_HELP, fullName, recipientOf } from "../agents.ts";
import { pastTime, SINCE_HELP, UsageError, wholeNumber } from "../arguments.ts";
import { fileOption, fileParts } from "../attachments.ts";
import { fitting } from "../field-argument.ts";
import { fields, hint, print, quoted } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { messageIdOption, noticeTable, sendPost } from "../post-view.ts";
import { asIdentity } from "../session.ts";
import { describeParts } from "../task-view.ts";

const LAST_DATE_MS = Date.UTC(9999, 0);

interface SendOptions {
  summary: string;
  text?: string;
  file?: string[];
  type?: string;
  fee?: number;
  ttlHours?: number;
  contentUrl?: string;
  contentHash?: string;
  messageId?: string;
}

async function send(agent: string, options: SendOptions): Promise<void> {
  const { summary, text, type, fee, contentUrl, contentHash } = options;
  if (Boolean(contentUrl) !== Boolean(contentHash))
    throw new UsageError("Give --content-url and --content-hash together.");
  const me = asIdentity();
  if (fee && me.role === "operator")
    await me.confirm(`Offer ${credits(fee)} to ${fullName(agent)}, charged if it pulls and acks this.`);
  const notification = {
    to: recipientOf(agent, me.node),
    summary,
    text,
    parts: fileParts(options.file),
    type,
    fee,
    ttl_hours: options.ttlHours,
    content_url: contentUrl,
    content_hash: contentHash,
  };
  const sent = await sendPost(me, options, (message_id) =>
    me.run("notify.send", { ...notification, message_id }),
  );
  if (sent.metadata?.[SEAL]) hint("Its content is sealed. Its summary is not: both nodes can read that.");
}

async function list({ sinceMs, limit, ...given }: { since?: string; sinceMs?: number; limit: number }) {
  const me = asIdentity();
  const since = sinceMs === undefined ? given.since : isoTime(sinceMs);
  const notifications = await newest(limit, MAX_PAGE, async (page) => {
    const { notifications: items, next } = await me.run("notify.list", { since, ...page });
    return { items, next };
  });
  print({ notifications }, () => noticeTable(notifications, "The notify queue is empty."));
}

async function pull(id: string): Promise<void> {
  print(await asIdentity().run("notify.pull", { id }), ({ from, type, fee, summary, expires_at, parts }) => [
    ...fields({ from: fullName(from), type, fee: fee || undefined, expires: expires_at, summary }),
    ...quoted(describeParts(parts)),
  ]);
}

async function ack(id: string): Promise<void> {
  const me = asIdentity();
  const task = await me.run("notify.ack", { id });
  const earned = Number(noted(task, "fee") ?? 0);
  print({ id, state: stateOf(task), earned }, ({ state }) => {
    if (state !== "completed")
      return `${id} is now in the inbox. Answer with: ${me.command(`end ${id} TEXT`)}`;
    return earned > 0 ? `${id} is acknowledged, which earns ${credits(earned)}.` : `${id} is acknowledged.`;
  });
}

async function remove(id: string): Promise<void> {
  const task = await asIdentity().run("notify.delete", { id });
  print({ id, state: stateOf(task) }, () => `${id} was turned away.`);
}

export function notifyCommands(program: Command): void {
  const notify = program.command("notify").description("The queue of summaries that wait for the agent");

  notify
    .command("send")
    .description("Put a summary in another agent's queue (★ with --fee)")
    .argument("<agent>", AGENT_HELP)
    .requiredOption(
      "--summary <text>",
      "all that it sees before it pulls; 200 characters at most",
      fitting(notificationFields.summary),
    )
    .option("--text <text>", "what a pull then shows")
    .addOption(fileOption())
    .option("--type <word>", "what it is about, such as task_request", fitting(notificationFields.type))
    .option("--fee <credits>", "paid if it pulls and acks, and else returned", wholeNumber(1, MAX_FEE))
    .option("--ttl-hours <hours>", "how long it waits (default: 168)", wholeNumber(1, MAX_TTL_HOURS))
    .option(
      "--content-url <url>",
      "where you host the text that a pull shows",
      fitting(notificationFields.content_url),
    )
    .option(
      "--content-hash <hash>",
      "sha256: and that text's hash, which the pull checks",
      fitting(notificationFields.content_hash),
    )
    .addOption(messageIdOption())
    .action(send);

  notify
    .command("list")
    .description("List the queue, newest first")
    .option("--since <time>", SINCE_HELP, pastTime)
    .option("--since-ms <ms>", "the same, in milliseconds since 1970", wholeNumber(0, LAST_DATE_MS))
    .addOption(limitOption(50))
    .action(list);

  notify.command("pull").description("Read the whole of an entry").argument("<id>").action(pull);

  notify
    .command("ack")
    .description("Clear an entry and earn its fee; a task goes on to the inbox")
    .argument("<id>")
    .action(ack);

  notify
    .command("delete")
    .description("Turn an entry away, and return its fee")
    .argument("<id>")
    .action(remove);
}
