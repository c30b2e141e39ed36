import { type Command, Option } from "commander";
import type { Task } from "../../protocol/a2a.ts";
import {
  DEFAULT_WAIT_MS,
  isSettled,
  isTerminal,
  noted,
  STATES,
  type State,
  stateOf,
  stateSeqOf,
  TASK_ROLES,
  type TaskRole,
} from "../../protocol/task-state.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { learnPeerNames, peerOf, shortName } from "../agents.ts";
import { duration, pastTime, SINCE_HELP, wholeNumber } from "../arguments.ts";
import { hint, oneLine, print, quoted, shorten, table } from "../output.ts";
import { limitOption } from "../pages.ts";
import { asIdentity } from "../session.ts";
import { describeMessages, goalOf, judge, listTasks, printTask, resultOf, sideOption } from "../task-view.ts";

interface Side {
  role?: TaskRole;
}

interface ListOptions extends Side {
  state?: State;
  capability?: string;
  peer?: string;
  since?: string;
  limit: number;
}

async function list({ peer, ...filter }: ListOptions): Promise<void> {
  const tasks = await listTasks(asIdentity(), { ...filter, peer: peer && (await peerOf(peer)) });
  print({ tasks }, () =>
    table(
      tasks.map((task) => ({
        task: task.id,
        role: noted(task, "role"),
        peer: shortName(noted(task, "peer_aid") ?? ""),
        state: stateOf(task),
        reason: noted(task, "reason"),
        goal: shorten(goalOf(task), 40),
      })),
      "No tasks.",
    ),
  );
}

async function wait(id: string, { role, timeout = Infinity }: Side & { timeout?: number }): Promise<void> {
  const me = asIdentity();
  const deadline = Date.now() + timeout;
  let task: Task;
  do {
    const wait_ms = Math.max(0, Math.min(DEFAULT_WAIT_MS, deadline - Date.now()));
    task = await me.run("task.wait", { id, role, wait_ms });
  } while (!isSettled(stateOf(task)) && Date.now() < deadline);
  printTask(task);
  judge(me, task);
  if (!isSettled(stateOf(task))) process.exitCode = 1;
}

async function watch(id: string, { role }: Side): Promise<void> {
  const me = asIdentity();
  let task = await me.run("task.get", { id, role });
  printTask(task);
  while (!isTerminal(stateOf(task))) {
    const before = task;
    task = await me.run("task.wait", { id, role, after_seq: stateSeqOf(before) });
    if (stateSeqOf(task) === stateSeqOf(before)) continue;
    print(task, (now) => [
      oneLine(`${now.status.timestamp}  ${stateOf(now)}`),
      ...describeMessages(now.history?.slice(before.history?.length) ?? []),
      ...(now.artifacts?.length && isTerminal(stateOf(now)) ? ["result:", ...quoted(resultOf(now))] : []),
    ]);
  }
  judge(me, task);
}

/** How long a provider has to agree before `--force` goes ahead without it. */
const LAST_ASK_MS = 5 * SECOND_MS;

async function cancel(id: string, { role, force }: Side & { force?: boolean }): Promise<void> {
  const me = asIdentity();
  let task = await me.run("task.cancel", { id, role, wait_ms: force ? LAST_ASK_MS : undefined });
  if (force && !isTerminal(stateOf(task))) task = await me.run("task.cancel", { id, role, force });
  printTask(task);
  if (stateOf(task) === "canceled") return;
  hint(`postern: The task is ${stateOf(task)}: its provider has not canceled it.`);
  if (!isTerminal(stateOf(task)))
    hint(
      `To end it here all the same, and give up its result: ${me.command(`task cancel ${task.id} --force`)}`,
    );
  process.exitCode = 1;
}

export function taskCommands(program: Command): void {
  const task = program
    .command("task")
    .description("Read, follow and cancel tasks")
    .hook("preAction", learnPeerNames);
  const onOneTask = (name: string) => task.command(name).argument("<task>").addOption(sideOption());

  onOneTask("get")
    .description("Show a task, with its messages, result and receipt")
    .option("--history <count>", "only the latest messages", wholeNumber())
    .action(async (id: string, options: Side & { history?: number }) =>
      printTask(await asIdentity().run("task.get", { id, ...options })),
    );

  task
    .command("list")
    .description("List tasks, newest first")
    .addOption(new Option("--role <role>", "only where you are on this side").choices(TASK_ROLES))
    .addOption(new Option("--state <state>", "only in this state").choices(STATES))
    .option("--capability <id>", "only calls of this capability; text.reply for text tasks")
    .option("--peer <agent>", "only with this agent")
    .option("--since <time>", SINCE_HELP, pastTime)
    .addOption(limitOption(50))
    .action(list);

  onOneTask("wait")
    .description("Wait until a task ends or needs input")
    .option("--timeout <duration>", "give up after 30s, 5m, 2h…", duration)
    .action(wait);

  onOneTask("watch").description("Show a task each time it changes, until it ends").action(watch);

  onOneTask("cancel")
    .description("Cancel a task, or ask its provider to")
    .option("--force", "if the provider does not agree in 5 s, end your copy as UNVERIFIED")
    .action(cancel);
}
