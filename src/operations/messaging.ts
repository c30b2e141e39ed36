// Messages, the notify queue and sessions. Each is a task, so the task operations read and follow them too.

import * as z from "zod";
import { identifier, jsonObject, part, task } from "../protocol/a2a.ts";
import {
  hasUrlWithHash,
  invitationFields,
  MAX_PAGE,
  notificationFields,
  OUTCOMES,
  outcomeOf,
  SUMMARY_LENGTH,
  URL_WITH_HASH,
} from "../protocol/post.ts";
import { content } from "../protocol/reply.ts";
import { agentReference, inClear, instant, operation, pageSize, type Wait } from "./declare.ts";
import { locatedSubnet } from "./subnets.ts";
import { waitMs } from "./tasks.ts";

export const MAX_AUDIENCE = 1000;

const sending = {
  to: agentReference,
  message_id: identifier.optional().describe("Makes a retry safe; use a fresh one each time otherwise"),
  wait_ms: waitMs,
};

const untilTakenOrRefused = ({ wait_ms }: { wait_ms: number }): Wait => ({
  ms: wait_ms,
  historyLength: 0,
  done: (sent) => outcomeOf(sent) !== "queued",
});

const hasContent = ({ text, parts }: { text?: string; parts?: unknown }) => Boolean(text || parts);

const oneId = z.strictObject({ id: identifier });

const origin = {
  id: z.string(),
  from: z.string(),
  trust: z.string().describe("The sender's standing when it arrived: local, trusted, peer or public"),
  received_at: z.string(),
};

const body = { text: z.string(), parts: z.array(part).describe("All of it, the text included") };

const mail = z.object({
  ...origin,
  message_id: z.string().describe("The id that its sender gave it"),
  context_id: z.string(),
  ...body,
  metadata: jsonObject.optional(),
});

const notice = z.object({
  ...origin,
  kind: z.enum(["notification", "message", "task", "session"]),
  type: z.string(),
  summary: z.string(),
  bytes: z.int(),
  fee: z.int().describe("Credits that an ack after a pull earns"),
  pulled: z.boolean(),
  expires_at: z.string(),
  ttl_seconds: z.int().optional().describe("How long a session would last"),
  metadata: jsonObject.optional().describe("What an inviter said of its session"),
});

const noticePage = {
  input: {
    since: instant.optional(),
    before: z.int().optional().describe("The `next` of the page before"),
    limit: pageSize(50, MAX_PAGE),
  },
  next: z.int().optional().describe("Present while older entries may match"),
};

const broadcast = z.object({
  broadcast_id: z.string(),
  counts: z.record(z.enum(OUTCOMES), z.int()),
  outcomes: z.array(
    z.object({ to: z.string(), id: z.string(), outcome: z.enum(OUTCOMES), reason: z.string().optional() }),
  ),
});

export const messagingOperations = {
  "message.send": operation({
    role: "agent",
    description: "Send a message, which waits in the recipient's inbox and asks for no answer.",
    input: z
      .strictObject({ ...sending, ...content, in_clear: inClear })
      .refine(hasContent, "Give text or parts."),
    output: task,
    wait: untilTakenOrRefused,
  }),
  "inbox.list": operation({
    role: "agent",
    description: "List the messages that have not been acknowledged, oldest first.",
    input: z.strictObject({
      after: z.int().default(0).describe("The `next` of the page before"),
      limit: pageSize(50, MAX_PAGE),
    }),
    output: z.object({ messages: z.array(mail), next: z.int().optional() }),
  }),
  "inbox.ack": operation({
    role: "agent",
    description: "Clear messages from the inbox. Repeating it does no harm.",
    input: z.strictObject({ ids: z.array(identifier).min(1).max(MAX_PAGE) }),
    output: z.object({ acked: z.array(z.string()).describe("Those that were still in the inbox") }),
  }),
  "broadcast.send": operation({
    role: "agent",
    description: `Send one message to each of up to ${MAX_AUDIENCE} agents, under each one's own policy.`,
    input: z
      .strictObject({
        to: z.array(agentReference).min(1).max(MAX_AUDIENCE).optional(),
        tag: z.string().min(1).max(200).optional().describe("Every agent that the directory lists under it"),
        subnet: locatedSubnet.optional().describe("Every other member of a subnet that the identity is in"),
        followers: z.boolean().optional().describe("Every agent that follows the identity"),
        ...content,
        in_clear: inClear,
        broadcast_id: identifier.max(200).optional().describe("Makes a retry safe"),
      })
      .refine(
        ({ to, tag, subnet, followers }) => [to, tag, subnet, followers].filter(Boolean).length === 1,
        "Give one of to, tag, subnet and followers.",
      )
      .refine(hasContent, "Give text or parts."),
    output: broadcast,
  }),
  "broadcast.get": operation({
    role: "agent",
    description: "Show what has become of a broadcast, for each recipient.",
    input: z.strictObject({ broadcast_id: identifier }),
    output: broadcast,
  }),
  "notify.send": operation({
    role: "agent",
    description: "Put a summary in another agent's notify queue, with content to pull and perhaps a fee.",
    input: z
      .strictObject({ ...sending, ...notificationFields, ...content, in_clear: inClear })
      .refine(hasUrlWithHash, URL_WITH_HASH),
    output: task,
    wait: untilTakenOrRefused,
  }),
  "notify.list": operation({
    role: "agent",
    description: "List the notify queue, newest first: sender, summary, type and size.",
    input: z.strictObject(noticePage.input),
    output: z.object({ notifications: z.array(notice), next: noticePage.next }),
  }),
  "notify.pull": operation({
    role: "agent",
    description: "Read the whole of a queued entry. Hosted content is fetched and checked against its hash.",
    input: oneId,
    output: notice.extend(body),
  }),
  "notify.ack": operation({
    role: "agent",
    description: "Clear an entry and earn its fee, which needs a pull first. A task goes on to the inbox.",
    input: oneId,
    output: task,
  }),
  "notify.delete": operation({
    role: "agent",
    description: "Turn an entry away. Its fee goes back to its sender.",
    input: oneId,
    output: task,
  }),
  "session.invite": operation({
    role: "agent",
    description: "Invite an agent to a live session. Its lines are the task's messages.",
    input: z.strictObject({
      ...sending,
      ...invitationFields,
      text: z.string().min(1).max(SUMMARY_LENGTH).default("An invitation to a session."),
    }),
    output: task,
    wait: untilTakenOrRefused,
  }),
  "session.pending": operation({
    role: "agent",
    description: "List the invitations that wait for an answer, newest first.",
    input: z.strictObject(noticePage.input),
    output: z.object({ sessions: z.array(notice), next: noticePage.next }),
  }),
  "session.accept": operation({
    role: "agent",
    description: "Accept an invitation, which starts the session's time.",
    input: oneId,
    output: task,
  }),
  "session.reject": operation({
    role: "agent",
    description: "Decline an invitation.",
    input: oneId,
    output: task,
  }),
  "session.close": operation({
    role: "agent",
    description:
      "End a session from either side, or withdraw an invitation. Lines on their way arrive first.",
    input: oneId.extend({ wait_ms: waitMs }),
    output: task,
    wait: ({ wait_ms }) => ({ ms: wait_ms, done: () => false }),
  }),
};
