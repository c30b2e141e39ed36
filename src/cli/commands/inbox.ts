import { type Command, Option } from "commander";
import { TEXT_SKILL } from "../../protocol/card.ts";
import { REPLY_STATES, type Reply } from "../../protocol/reply.ts";
import { noted, stateOf, type TaskRole } from "../../protocol/task-state.ts";
import type { Usage } from "../../protocol/wallet.ts";
import { learnPeerNames, shortName } from "../agents.ts";
import { commaList, UsageError, wholeNumber } from "../arguments.ts";
import { fileOption, fileParts } from "../attachments.ts";
import { print, shorten, table } from "../output.ts";
import { limitOption } from "../pages.ts";
import { asIdentity } from "../session.ts";
import { goalOf, listTasks, sideOption } from "../task-view.ts";
import { mailCommands } from "./messages.ts";

async function showInbox({ pending, limit }: { pending?: boolean; limit: number }): Promise<void> {
  const tasks = await listTasks(asIdentity(), {
    role: "provider",
    capability: TEXT_SKILL,
    open: pending,
    limit,
  });
  const inbox = tasks.map((task) => ({
    interaction_id: task.id,
    requester: noted(task, "peer_aid") ?? "",
    goal: goalOf(task),
    state: stateOf(task),
    trust: noted(task, "trust"),
    updated_at: task.status.timestamp,
  }));
  print({ inbox }, () =>
    table(
      inbox.map(({ interaction_id, requester, goal, state, trust }) => ({
        task: interaction_id,
        from: shortName(requester),
        trust,
        state,
        goal: shorten(goal),
      })),
      pending ? "No task is waiting." : "The inbox is empty.",
    ),
  );
}

async function answer(id: string, reply: Reply & { role?: TaskRole }): Promise<void> {
  const task = await asIdentity().run("task.message", { id, ...reply, history: 0 });
  const status = stateOf(task);
  print({ interaction_id: task.id, status }, () => `${task.id} is ${status}.`);
}

const usageOption = (): Option =>
  new Option("--usage <in,out[,model]>", "the tokens that this reply took, for a metered task").argParser(
    (text): Usage => {
      const [input = "", output = "", model] = commaList(text);
      return { input_tokens: wholeNumber()(input), output_tokens: wholeNumber()(output), model };
    },
  );

interface MessageOptions {
  state?: Reply["state"];
  file?: string[];
  usage?: Usage;
  role?: TaskRole;
}

export function inboxCommands(program: Command): void {
  const inbox = program
    .command("inbox")
    .hook("preAction", learnPeerNames)
    .description("List the text tasks that others sent, newest first")
    .option("--pending", "only those that have not ended")
    .addOption(limitOption(50))
    .action(showInbox);
  mailCommands(inbox);

  program
    .command("message")
    .description("Add a message to a task, from either side")
    .argument("<task>")
    .argument("[text]")
    .addOption(new Option("--state <state>", "as its provider, also set its state").choices(REPLY_STATES))
    .addOption(fileOption())
    .addOption(usageOption())
    .addOption(sideOption())
    .action(async (id: string, text: string | undefined, { file, ...options }: MessageOptions) => {
      if (!text && !file && !options.state) throw new UsageError("Give a text, --file or --state.");
      return answer(id, { text, parts: fileParts(file), ...options });
    });

  program
    .command("end")
    .description("Complete a task that you were sent, which signs its receipt")
    .argument("<task>")
    .argument("[text]", "a last message")
    .addOption(usageOption())
    .addOption(sideOption())
    .action((id: string, text: string | undefined, options: Pick<MessageOptions, "role" | "usage">) =>
      answer(id, { text, state: "completed", ...options }),
    );
}
