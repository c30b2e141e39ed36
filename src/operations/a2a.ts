// The provider's side of A2A. Every binding and version ends in these.
import * as z from "zod";
import {
  A2A_VERSIONS,
  identifier,
  jsonObject,
  message,
  pushConfig,
  TASK_STATES,
  task,
} from "../protocol/a2a.ts";
import { agentCard } from "../protocol/card.ts";
import { DEFAULT_WAIT_MS, isSettled, stateOf } from "../protocol/task-state.ts";
import { instant, nothing, operation, pageSize } from "./declare.ts";
import { historyLength } from "./tasks.ts";

/** Pushes go out in the version that registered them. */
const version = z.enum(A2A_VERSIONS).default("1.0");

const pushKey = z.object({ taskId: identifier, id: identifier });

export const a2aOperations = {
  "a2a.send": operation({
    role: "anonymous",
    description: "A2A SendMessage: start or continue a task with this identity.",
    input: z.object({
      message: message.extend({ role: z.literal("ROLE_USER") }),
      configuration: z
        .object({
          returnImmediately: z.boolean().optional(),
          historyLength,
          taskPushNotificationConfig: pushConfig.optional(),
        })
        .optional(),
      version,
    }),
    output: task,
    wait: ({ configuration }) => ({
      ms: configuration?.returnImmediately ? 0 : DEFAULT_WAIT_MS,
      historyLength: configuration?.historyLength,
      done: (current) => isSettled(stateOf(current)),
    }),
  }),
  "a2a.get": operation({
    role: "anonymous",
    description: "A2A GetTask: read one of the caller's tasks.",
    input: z.object({ id: identifier, historyLength }),
    output: task,
  }),
  "a2a.list": operation({
    role: "anonymous",
    description: "A2A ListTasks: list the caller's tasks, latest status first. An anonymous caller has none.",
    input: z.object({
      contextId: identifier.optional(),
      status: z.enum([...TASK_STATES, "TASK_STATE_UNSPECIFIED"]).optional(),
      statusTimestampAfter: instant.optional(),
      pageSize: pageSize(50, 100),
      pageToken: z
        .string()
        .regex(/^\d{1,15}\.\d{1,15}$/, "is not a token from this agent")
        .optional(),
      historyLength,
      includeArtifacts: z.boolean().default(false),
    }),
    output: z.object({
      tasks: z.array(task),
      nextPageToken: z.string(),
      pageSize: z.int(),
      totalSize: z.int(),
    }),
  }),
  "a2a.cancel": operation({
    role: "anonymous",
    description: "A2A CancelTask: cancel one of the caller's tasks.",
    input: z.object({ id: identifier }),
    output: task,
  }),
  "a2a.card": operation({
    role: "anonymous",
    description: "A2A GetExtendedAgentCard: the card, with allow_only skills if the caller is listed.",
    input: z.object({}),
    output: agentCard,
  }),
  "a2a.push.create": operation({
    role: "anonymous",
    description: "A2A CreateTaskPushNotificationConfig.",
    input: pushConfig.extend({
      taskId: identifier,
      version,
      afterSeq: z.int().min(1).optional().describe("Also push the changes since this anet.state_seq"),
    }),
    output: pushConfig,
  }),
  "a2a.push.get": operation({
    role: "anonymous",
    description: "A2A GetTaskPushNotificationConfig. Without an id, the task's first.",
    input: pushKey.partial({ id: true }),
    output: pushConfig,
  }),
  "a2a.push.list": operation({
    role: "anonymous",
    description: "A2A ListTaskPushNotificationConfigs.",
    input: z.object({ taskId: identifier }),
    output: z.object({ configs: z.array(pushConfig), nextPageToken: z.string() }),
  }),
  "a2a.push.delete": operation({
    role: "anonymous",
    description: "A2A DeleteTaskPushNotificationConfig.",
    input: pushKey,
    output: nothing,
  }),
  "a2a.changed": operation({
    role: "peer",
    description: "Hear from a provider that a task sent to it has changed.",
    input: z.object({ taskId: identifier }),
    output: nothing,
  }),
  "call.report": operation({
    role: "service",
    description: "Take progress or the result from a service or webhook that answered 202.",
    input: z.strictObject({ report: jsonObject }),
    output: z.object({ late: z.boolean().describe("The task had ended; a result is kept as evidence only") }),
  }),
};
