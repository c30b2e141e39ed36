// The identity's own view of its tasks, in both roles.

import * as z from "zod";
import { identifier, jsonObject, task } from "../protocol/a2a.ts";
import { skillId } from "../protocol/config.ts";
import { isFilePart } from "../protocol/files.ts";
import { content, reply } from "../protocol/reply.ts";
import {
  DEFAULT_WAIT_MS,
  isSettled,
  STATES,
  stateOf,
  stateSeqOf,
  TASK_ROLES,
} from "../protocol/task-state.ts";
import { DAY_MS, SECOND_MS } from "../protocol/time.ts";
import { agentReference, inClear, instant, operation, pageSize, scan } from "./declare.ts";

export const DEFAULT_DELIVERY_MS = DAY_MS;

export const historyLength = z.int().min(0).optional();

const history = historyLength.describe("Keep only the latest N messages");
export const waitMs = z
  .int()
  .min(0)
  .max(300 * SECOND_MS)
  .default(DEFAULT_WAIT_MS);

export const taskKey = {
  id: identifier,
  role: z.enum(TASK_ROLES).optional().describe("Needed only for a task that the identity sent to itself"),
};

export const taskOperations = {
  "task.delegate": operation({
    role: "agent",
    description: "Start a task with another agent: a capability call, or free text.",
    input: z
      .strictObject({
        to: agentReference,
        ...content,
        capability: skillId.optional(),
        args: jsonObject.optional(),
        message_id: identifier.optional().describe("Makes a retry safe; use a fresh one for each new task"),
        context_id: identifier.optional(),
        deliver_within_ms: z
          .int()
          .min(1)
          .max(30 * DAY_MS)
          .default(DEFAULT_DELIVERY_MS)
          .describe("How long to keep trying a node that is down"),
        in_clear: inClear,
        wait_ms: waitMs,
      })
      .refine(
        ({ text, parts, capability, args }) =>
          capability ? !text && (parts ?? []).every(isFilePart) : !args && Boolean(text || parts),
        "Give either text or parts, or a capability with its args and any file parts.",
      ),
    output: task,
    wait: ({ capability, wait_ms }) => ({
      ms: wait_ms,
      done: (sent) =>
        isSettled(stateOf(sent)) || (!capability && sent.metadata?.["anet.delivery"] === "delivered"),
    }),
  }),
  "task.get": operation({
    role: "agent",
    description: "Read one task.",
    input: z.strictObject({ ...taskKey, history }),
    output: task,
  }),
  "task.wait": operation({
    role: "agent",
    description: "Wait until a task ends or needs input, or until it changes after `after_seq`.",
    input: z.strictObject({ ...taskKey, history, after_seq: z.int().min(0).optional(), wait_ms: waitMs }),
    output: task,
    wait: ({ after_seq, wait_ms, history }) => ({
      ms: wait_ms,
      historyLength: history,
      thisTaskOnly: after_seq !== undefined,
      done: (current) =>
        after_seq === undefined ? isSettled(stateOf(current)) : stateSeqOf(current) > after_seq,
    }),
  }),
  "task.list": operation({
    role: "agent",
    description: "List tasks, newest first.",
    input: z.strictObject({
      role: z.enum(TASK_ROLES).optional(),
      state: z.enum(STATES).optional(),
      open: z.boolean().optional().describe("Only tasks that have not ended (true), or that have (false)"),
      capability: skillId.optional().describe("A capability's id, or text.reply for text tasks"),
      peer: z.string().max(2048).optional(),
      context_id: identifier.optional(),
      since: instant.optional(),
      history,
      before: z.int().optional().describe("The `next` of the page before"),
      limit: pageSize(50, 200),
      scan,
    }),
    output: z.object({
      tasks: z.array(task),
      next: z.int().optional().describe("Present while older tasks may match"),
    }),
  }),
  "task.message": operation({
    role: "agent",
    description: "Add a message to a task. Its provider may also add artifacts and set its state.",
    input: reply.extend({
      ...taskKey,
      message_id: identifier.optional().describe("Makes a retry safe"),
      in_clear: inClear,
      history,
    }),
    output: task,
  }),
  "task.cancel": operation({
    role: "agent",
    description: "Cancel a task as its provider, or ask its provider to.",
    input: z.strictObject({
      ...taskKey,
      force: z
        .boolean()
        .default(false)
        .describe("End your copy of a task that you sent, as UNVERIFIED, without a word to its provider"),
      wait_ms: waitMs,
    }),
    output: task,
    wait: ({ wait_ms }) => ({
      ms: wait_ms,
      done: (current) => current.metadata?.["anet.delivery"] !== "queued",
    }),
  }),
  "task.read": operation({
    role: "node",
    description: "Read a task again for a caller whose wait is over.",
    input: z.strictObject({ ...taskKey, history, withoutContent: z.boolean() }),
    output: task,
  }),
};
