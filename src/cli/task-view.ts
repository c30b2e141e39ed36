// What the task commands share: reading tasks, and showing them to people.

import { Option } from "commander";
import type { Request } from "../operations/index.ts";
import { type Message, type Part, type Task, textOf } from "../protocol/a2a.ts";
import { credits } from "../protocol/authorization.ts";
import { observedState } from "../protocol/capability-call.ts";
import { TEXT_SKILL } from "../protocol/card.ts";
import { isSettled, isTerminal, noted, stateOf, TASK_ROLES } from "../protocol/task-state.ts";
import { progressIn, quoteOf, X402 } from "../protocol/x402.ts";
import { fullName } from "./agents.ts";
import { fields, hint, oneLine, print, quoted, shellWord } from "./output.ts";
import { newest } from "./pages.ts";
import type { IdentitySession } from "./session.ts";

const TASKS_PER_PAGE = 200;

export const sideOption = (): Option =>
  new Option("--role <role>", "your side of a task that you sent to yourself").choices(TASK_ROLES);

export const listTasks = (
  me: IdentitySession,
  { limit, ...filter }: Request<"task.list"> & { limit: number },
) =>
  newest(limit, TASKS_PER_PAGE, async (page) => {
    const { tasks, next } = await me.run("task.list", { ...filter, ...page });
    return { items: tasks, next };
  });

export function goalOf(task: Task): string {
  const skill = noted(task, "skill");
  return skill && skill !== TEXT_SKILL
    ? `invoke capability ${skill}`
    : textOf(task.history?.[0]?.parts ?? []);
}

function describePart({ text, data, url, filename }: Part): string {
  if (text !== undefined) return text;
  return data === undefined ? `[file ${filename ?? url ?? "without a name"}]` : JSON.stringify(data);
}

export const describeParts = (parts: Part[]): string => parts.map(describePart).join("\n");

const artifactsOf = (task: Task): string =>
  observedState(task) ?? describeParts(task.artifacts?.flatMap(({ parts }) => parts) ?? []);

/** The artifacts, or else the provider's last word. */
export function resultOf(task: Task): string {
  const lastWord = task.status.message ?? task.history?.findLast(({ role }) => role === "ROLE_AGENT");
  return artifactsOf(task) || describeParts(lastWord?.parts ?? []);
}

export const describeMessages = (messages: Message[]): string[] =>
  messages.flatMap(({ role, parts }) => [
    role === "ROLE_USER" ? "requester:" : "provider:",
    ...quoted(describeParts(parts)),
  ]);

function paymentOf(task: Task): string | undefined {
  const [progress, quote] = [progressIn(task.metadata), quoteOf(task)];
  const status = progress && (progress[X402.error] ?? progress[X402.status].replace("payment-", ""));
  return quote ? `${credits(quote.amount)} ${status}` : status;
}

/** The node's own words on why a quote waits, and the commands that answer it. */
function adviceOnQuote(me: IdentitySession, task: Task): string[] {
  const said = textOf(task.status.message?.parts ?? []);
  // A grant is the other node's admin's to make, so only this identity's commands take its options.
  const own = said.replace(/postern (?=pay)/g, me.command(""));
  return [own, `Or decline with: ${me.command(`pay ${shellWord(task.id)} --reject`)}`];
}

export function describeTask(task: Task): string[] {
  const { history = [], status } = task;
  const isNew = status.message && !history.some(({ messageId }) => messageId === status.message?.messageId);
  const messages = [...history, ...(isNew && status.message ? [status.message] : [])];
  const peer = noted(task, "peer_aid");
  const result = artifactsOf(task);
  return [
    oneLine(`${task.id}  ${stateOf(task)}`),
    ...fields({
      [noted(task, "role") === "provider" ? "from" : "to"]: peer && fullName(peer),
      capability: noted(task, "skill"),
      effect: noted(task, "effect_status"),
      reason: noted(task, "reason"),
      payment: paymentOf(task),
      delivery: noted(task, "delivery") === "delivered" ? undefined : noted(task, "delivery"),
      "last error": noted(task, "delivery_error"),
      seal: noted(task, "seal"),
      receipt: noted(task, "receipt_verified"),
    }),
    ...describeMessages(messages),
    ...(result ? ["result:", ...quoted(result)] : []),
  ];
}

/** Sets the exit status by how a task stands, and says what to do about it. */
export function judge(me: IdentitySession, task: Task): void {
  const state = stateOf(task);
  const id = shellWord(task.id);
  const trouble = noted(task, "delivery_error");
  if (trouble && !isTerminal(state)) hint(oneLine(`The last message has not been delivered. ${trouble}`));
  const next = noted(task, "next_attempt");
  if (next) hint(`Its invocation went on with another agent: ${me.command(`task wait ${shellWord(next)}`)}`);
  if (noted(task, "seal") === "unverified") {
    hint(oneLine(`postern: The task's seal does not hold. ${noted(task, "seal_problems")}`));
    process.exitCode = 1;
  }
  if (noted(task, "held")) hint("The task waits for the other side to let it in.");
  if (!isSettled(state)) hint(`The task is ${state}. Follow it with: ${me.command(`task wait ${id}`)}`);
  else if (quoteOf(task) && noted(task, "role") === "requester") hint(adviceOnQuote(me, task));
  else if (!isTerminal(state)) hint(`The task needs input. Answer with: ${me.command(`message ${id} TEXT`)}`);
  else if (noted(task, "receipt_verified") === "unverified") {
    hint("postern: The task's receipt does not hold, so its result proves nothing.");
    process.exitCode = 1;
  } else if (state !== "completed") {
    const reason = noted(task, "reason");
    const said = textOf(task.status.message?.parts ?? []);
    hint(oneLine(`postern: The task ended as ${state}${reason ? ` (${reason})` : ""}. ${said}`).trim());
    process.exitCode = 1;
  }
}

export const printTask = (task: Task): void => print(task, describeTask);
