import type { Command } from "commander";
import type { Task } from "../../protocol/a2a.ts";
import { credits, MAX_CREDITS, PAYMENT_ERRORS } from "../../protocol/authorization.ts";
import { TEXT_SKILL } from "../../protocol/card.ts";
import { randomId } from "../../protocol/crypto.ts";
import { type HopClaims, hopReceiptOf } from "../../protocol/invocation.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { noted } from "../../protocol/task-state.ts";
import { explainPaymentError } from "../../protocol/x402.ts";
import { AGENT_HELP, recipientOf, shortName } from "../agents.ts";
import { jsonArgument, UsageError, wholeNumber } from "../arguments.ts";
import { fields, hint, oneLine, print, table } from "../output.ts";
import { offerRetry } from "../retry.ts";
import { asIdentity } from "../session.ts";
import { describeTask, judge } from "../task-view.ts";

interface InvokeOptions {
  to?: string;
  slot?: string;
  text?: string;
  args?: JsonObject;
  maxCredits: number;
  messageId?: string;
  wait: boolean;
}

function describeHop({ hop, slot, max_credits, charged, usage, attempts }: HopClaims): string[] {
  return [
    oneLine(hop),
    ...fields({
      slot,
      charged: `${charged === null ? "unknown" : credits(charged)}, of at most ${max_credits}`,
      usage: usage && `${usage.input_tokens} tokens in, ${usage.output_tokens} out, as the provider reports`,
    }),
    ...table(
      attempts.map(({ task, provider, state, reason, payment_error }) => ({
        attempt: task,
        to: shortName(provider),
        state,
        reason: payment_error ?? reason,
      })),
      "",
    ),
  ];
}

async function invoke({ to, slot, text, args, maxCredits, messageId = randomId(), wait }: InvokeOptions) {
  if (!to && !slot) throw new UsageError("Give --to, --slot or both.");
  if ((slot ?? TEXT_SKILL) === TEXT_SKILL ? !text || args : text)
    throw new UsageError(`Give --text for ${TEXT_SKILL}, and --args for any other slot.`);
  const me = asIdentity();
  const request = {
    to: to && recipientOf(to, me.node),
    slot,
    text,
    args,
    max_credits: maxCredits,
    message_id: messageId,
    wait_ms: wait ? undefined : 0,
  };
  const byHand = async (error: unknown): Promise<Task> => {
    const overLimit = error instanceof Refusal && error.code === "forbidden" && maxCredits > 0;
    if (!overLimit || me.role !== "operator") throw error;
    await me.confirm(
      `Pay up to ${credits(maxCredits)} to ${to && !slot ? to : `an agent that serves ${slot}`}.`,
    );
    return me.run("invoke.pay", request);
  };
  const task = await me
    .run("invoke.run", request)
    .catch(byHand)
    .catch(offerRetry("running it", "--message-id", messageId));
  const receipt = hopReceiptOf(task);
  print({ hop: noted(task, "hop"), receipt, task }, () => [
    ...describeTask(task),
    ...(receipt ? ["", ...describeHop(receipt)] : []),
  ]);
  judge(me, task);
  const unpaid = PAYMENT_ERRORS.find((error) => error === receipt?.attempts.at(-1)?.payment_error);
  if (unpaid && slot && slot !== TEXT_SKILL) hint(explainPaymentError(unpaid, me.aid, maxCredits));
}

export function invokeCommands(program: Command): void {
  program
    .command("invoke")
    .description(
      "★ Have the best agent for a skill do a task, under a ceiling; asks only past the agent limits",
    )
    .option("--to <agent>", `the agent to ask first: ${AGENT_HELP}`)
    .option("--slot <skill>", `try up to three agents that serve this skill; ${TEXT_SKILL} for text`)
    .option("--text <text>", "the task")
    .option("--args <json>", "a capability's arguments, one JSON object", jsonArgument)
    .option("--max-credits <credits>", "the most that it may cost", wholeNumber(0, MAX_CREDITS), 0)
    .option("--message-id <id>", "sending the same id again returns the first invocation and runs nothing")
    .option("--no-wait", "return at once, not after up to 30 seconds")
    .action(invoke);
}
