import type { Command } from "commander";
import { randomId } from "../../protocol/crypto.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { noted, stateOf } from "../../protocol/task-state.ts";
import { AGENT_HELP, learnPeerNames, recipientOf, shortName } from "../agents.ts";
import { duration, jsonArgument, UsageError } from "../arguments.ts";
import { fileOption, fileParts } from "../attachments.ts";
import { print, shorten, table } from "../output.ts";
import { limitOption } from "../pages.ts";
import { offerRetry } from "../retry.ts";
import { asIdentity } from "../session.ts";
import { goalOf, judge, listTasks, printTask, resultOf } from "../task-view.ts";

interface DelegateOptions {
  capability?: string;
  args?: JsonObject;
  file?: string[];
  messageId?: string;
  context?: string;
  deliverWithin?: number;
  wait: boolean;
}

async function delegate(agent: string, text: string | undefined, options: DelegateOptions): Promise<void> {
  const { capability, args, file, messageId = randomId() } = options;
  if (capability ? text : args || !(text || file)) {
    throw new UsageError("Give either a text, or --capability with its --args. --file goes with both.");
  }
  const me = asIdentity();
  const task = await me
    .run("task.delegate", {
      to: recipientOf(agent, me.node),
      text,
      parts: fileParts(file),
      capability,
      args,
      message_id: messageId,
      context_id: options.context,
      deliver_within_ms: options.deliverWithin,
      wait_ms: options.wait ? undefined : 0,
    })
    .catch(offerRetry("running it", "--message-id", messageId));
  printTask(task);
  judge(me, task);
}

async function showResults({ limit }: { limit: number }): Promise<void> {
  const tasks = await listTasks(asIdentity(), { role: "requester", open: false, limit });
  const results = tasks.map((task) => ({
    interaction_id: task.id,
    provider: noted(task, "peer_aid") ?? "",
    goal: goalOf(task),
    state: stateOf(task),
    reason: noted(task, "reason"),
    result: resultOf(task),
    receipt_verified: noted(task, "receipt_verified"),
    ended_at: task.status.timestamp,
  }));
  print({ results }, () =>
    table(
      results.map(({ interaction_id, provider, goal, state, result }) => ({
        task: interaction_id,
        to: shortName(provider),
        state,
        goal: shorten(goal, 32),
        result: shorten(result, 40),
      })),
      "No task that you sent has ended yet.",
    ),
  );
}

export function delegateCommands(program: Command): void {
  program
    .command("delegate")
    .hook("preAction", learnPeerNames)
    .description("Call another agent's capability, or send it a task in text")
    .argument("<agent>", AGENT_HELP)
    .argument("[text]", "the task")
    .option("--capability <id>", "the capability to call")
    .option("--args <json>", "its arguments, one JSON object", jsonArgument)
    .addOption(fileOption())
    .option("--message-id <id>", "sending the same id again returns the first task and runs nothing")
    .option("--context <id>", "continue the conversation of an earlier task")
    .option(
      "--deliver-within <duration>",
      "how long to keep trying a node that is down; 1d if left out",
      duration,
    )
    .option("--no-wait", "return at once, not after up to 30 seconds")
    .action(delegate);

  program
    .command("results")
    .hook("preAction", learnPeerNames)
    .description("List the tasks that you sent and that have ended, newest first")
    .addOption(limitOption(50))
    .action(showResults);
}
