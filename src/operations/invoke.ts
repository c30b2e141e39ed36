import * as z from "zod";
import { identifier, jsonObject, task } from "../protocol/a2a.ts";
import { MAX_CREDITS } from "../protocol/authorization.ts";
import { TEXT_SKILL } from "../protocol/card.ts";
import { skillId } from "../protocol/config.ts";
import { isSettled, stateOf } from "../protocol/task-state.ts";
import { agentReference, inClear, operation, type Role } from "./declare.ts";
import { waitMs } from "./tasks.ts";

export const invocationFields = {
  to: agentReference.optional().describe("The agent to ask first; without a slot, the only one"),
  slot: skillId.optional().describe(`A skill id that any agent may serve; ${TEXT_SKILL} for text`),
  text: z.string().optional().describe("The task, for text"),
  args: jsonObject.optional().describe("For a slot that is a capability"),
  max_credits: z.int().min(0).max(MAX_CREDITS).default(0).describe("The most that it may cost"),
  message_id: identifier.optional().describe("Makes a retry safe; use a fresh one for each invocation"),
};

const invoking = (role: Role, description: string) =>
  operation({
    role,
    description,
    input: z
      .strictObject({ ...invocationFields, in_clear: inClear, wait_ms: waitMs })
      .refine(({ to, slot }) => to || slot, "Give to, slot or both.")
      .refine(
        ({ slot = TEXT_SKILL, text, args }) => (slot === TEXT_SKILL ? !args && Boolean(text) : !text),
        `Give text for ${TEXT_SKILL}, and args for any other slot.`,
      ),
    output: task,
    wait: ({ wait_ms }) => ({ ms: wait_ms, done: (current) => isSettled(stateOf(current)) }),
  });

export const invokeOperations = {
  "invoke.run": invoking(
    "agent",
    "Have the best agent for a slot do a task, paying within the auto and agent limits, and try the next " +
      "if it certainly did not run. Returns the latest attempt; the last has anet.hop_receipt.",
  ),
  "invoke.pay": invoking("operator", "As invoke.run, but paying by hand: any payee, within explicit_max."),
};
