import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { Output } from "../../operations/index.ts";
import { MAX_PAGE } from "../../protocol/post.ts";
import { DEFAULT_WAIT_MS } from "../../protocol/task-state.ts";
import { AGENT_HELP, fullName, recipientOf, shortName } from "../agents.ts";
import { commaList, UsageError, wholeNumber } from "../arguments.ts";
import { fileOption, fileParts } from "../attachments.ts";
import { counted, hint, oneLine, print, quoted, shellWord, table } from "../output.ts";
import { messageIdOption, sendPost } from "../post-view.ts";
import { asIdentity } from "../session.ts";
import { describeParts } from "../task-view.ts";

const POLL_MS = 250;

async function send(agent: string, options: { text?: string; file?: string[]; messageId?: string }) {
  const { text, file } = options;
  if (!text && !file) throw new UsageError("Give --text or --file.");
  const me = asIdentity();
  const message = { to: recipientOf(agent, me.node), text, parts: fileParts(file) };
  await sendPost(me, options, (message_id) => me.run("message.send", { ...message, message_id }));
}

interface BroadcastOptions {
  text?: string;
  to?: string[];
  tag?: string;
  subnet?: string;
  at?: string;
  followers?: boolean;
  messageId?: string;
  status?: string;
  wait: boolean;
}

const describeBroadcast = ({ counts, outcomes }: Output<"broadcast.get">): string[] => [
  ...table(
    outcomes.map(({ to, outcome, reason }) => ({ to: shortName(to), outcome, reason })),
    "",
  ),
  Object.entries(counts)
    .flatMap(([outcome, count]) => (count > 0 ? `${count} ${outcome}` : []))
    .join(", "),
];

async function broadcast({
  text,
  to,
  tag,
  subnet,
  at,
  followers,
  messageId,
  status,
  wait,
}: BroadcastOptions): Promise<void> {
  const audiences = [to, tag, subnet, followers].filter(Boolean).length;
  if (status && (text || audiences > 0)) throw new UsageError("--status sends nothing, so give it alone.");
  if (!status && !text)
    throw new UsageError('Give the message, as in: postern broadcast --text "Hello" --followers');
  if (!status && audiences !== 1)
    throw new UsageError(
      "Say who gets it, with just one of: --to AGENT,AGENT  --tag TAG  --subnet ID  --followers",
    );
  const me = asIdentity();
  const audience = {
    to: to?.map((agent) => recipientOf(agent, me.node)),
    tag,
    followers,
    subnet: subnet ? { id: subnet, at } : undefined,
  };
  let sent = status
    ? await me.run("broadcast.get", { broadcast_id: status })
    : await me.run("broadcast.send", { ...audience, text, broadcast_id: messageId });
  const { broadcast_id } = sent;
  const deadline = Date.now() + (wait && !status ? DEFAULT_WAIT_MS : 0);
  while (sent.counts.queued > 0 && Date.now() < deadline) {
    await sleep(POLL_MS);
    sent = await me.run("broadcast.get", { broadcast_id });
  }
  print(sent, describeBroadcast);
  if (sent.counts.queued > 0)
    hint(
      `Some are on their way. Look again with: ${me.command(`broadcast --status ${shellWord(broadcast_id)}`)}`,
    );
  if (sent.counts.refused + sent.counts.failed === sent.outcomes.length) process.exitCode = 1;
}

/** Resolves once all that was printed has been taken by whatever reads it. */
const flushed = () => new Promise((resolve) => process.stdout.write("", resolve));

async function listMail({ ack, limit }: { ack?: boolean; limit: number }): Promise<void> {
  const me = asIdentity();
  const { messages, next } = await me.run("inbox.list", { limit });
  print({ messages }, () =>
    messages.length === 0
      ? "No message is unread."
      : messages.flatMap(({ id, from, received_at, parts }) => [
          oneLine(`${id}  ${received_at}  from ${fullName(from)}`),
          ...quoted(describeParts(parts)),
        ]),
  );
  if (next !== undefined) hint(`These are the oldest ${messages.length}; acknowledge them to see the rest.`);
  if (!ack || messages.length === 0 || (await flushed()) instanceof Error) return;
  await me.run("inbox.ack", { ids: messages.map(({ id }) => id) });
}

async function ackMail(ids: string[]): Promise<void> {
  const { acked } = await asIdentity().run("inbox.ack", { ids });
  print({ acked }, () => `Cleared ${counted(acked.length, "message")}.`);
  const absent = ids.filter((id) => !acked.includes(id));
  if (absent.length > 0) hint(`Not in the inbox: ${absent.join(" ")}`);
}

export function mailCommands(inbox: Command): void {
  inbox
    .command("list")
    .description("List the unread messages, oldest first")
    .option("--ack", "then clear those that were shown, and no others")
    .option("--limit <count>", `show at most this many, up to ${MAX_PAGE}`, wholeNumber(1, MAX_PAGE))
    // The parent has a --limit too, and takes it first.
    .action((_options, command: Command) => listMail(command.optsWithGlobals()));

  inbox.command("ack").description("Clear messages from the inbox").argument("<id...>").action(ackMail);
}

export function messageCommands(program: Command): void {
  program
    .command("send")
    .description("Send a message, which waits in the other side's inbox")
    .argument("<agent>", AGENT_HELP)
    .option("--text <text>", "the message")
    .addOption(fileOption())
    .addOption(messageIdOption())
    .action(send);

  program
    .command("broadcast")
    .description("Send one message to many agents, and show what became of each")
    .option("--text <text>", "the message")
    .option("--to <agents>", "these agents, separated by commas", commaList)
    .option("--tag <tag>", "every agent that the directory lists under this tag")
    .option("--followers", "every agent that follows you")
    .option("--subnet <subnet>", "every other member of this subnet")
    .option("--at <url>", "the subnet's node, if that is not this identity's")
    .addOption(messageIdOption())
    .option("--no-wait", "return at once, not after up to 30 seconds")
    .option("--status <id>", "send nothing, and show the outcomes of an earlier broadcast")
    .action(broadcast);
}
