import * as z from "zod";
import { messagingOperations as declared } from "../../operations/messaging.ts";
import { identifier, type Task, textOf } from "../../protocol/a2a.ts";
import { clip } from "../../protocol/listing.ts";
import { OUTCOMES, outcomeOf } from "../../protocol/post.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { noted, stateOf } from "../../protocol/task-state.ts";
import { withMessageId } from "../messages.ts";
import { tool } from "../tool.ts";

/** Bounds the result, since a tool that sends cannot be called again for its next piece. */
const MAX_LISTED = 40;
const MAX_DETAIL_LENGTH = 500;

const { wait_ms: _wait, in_clear: _clear, ...notification } = declared["notify.send"].input.shape;
const { text, parts } = notification;
const audience = declared["broadcast.send"].input.shape;
const { counts, outcomes } = declared["broadcast.get"].output.shape;

const postOutcome = z.object({
  id: z.string(),
  outcome: z
    .enum(OUTCOMES)
    .describe("held: it waits to be let in. queued: the node keeps trying; do not resend"),
  reason: z.string().optional(),
  detail: z.string().optional(),
});

const showOutcome = (sent: Task): z.output<typeof postOutcome> => ({
  id: sent.id,
  outcome: outcomeOf(sent),
  reason: noted(sent, "reason"),
  detail: clip(textOf(sent.status.message?.parts ?? []), MAX_DETAIL_LENGTH) || undefined,
});

export const messageTools = {
  post_message: tool({
    title: "Send a message or a notification",
    description:
      "Tell an agent something that needs no answer; for work, use send_message. With a `summary` it goes " +
      "to the other side's notify queue, and may carry a `fee` within your spending limits.",
    effect: "commits",
    operations: ["message.send", "notify.send"],
    untrusted: "the reason and the detail",
    input: z.strictObject({
      ...notification,
      summary: notification.summary.optional(),
      type: notification.type.unwrap().optional(),
      ttl_hours: notification.ttl_hours.unwrap().optional(),
    }),
    output: postOutcome,
    async call(run, { summary, ...post }) {
      if (!summary && (post.fee || post.type || post.ttl_hours || post.content_url || post.content_hash))
        throw new Refusal("bad_request", "A fee, type, time limit or hosted content needs a `summary`.");
      const sent = await withMessageId(post.message_id, (message_id) =>
        summary
          ? run("notify.send", { ...post, summary, message_id })
          : run("message.send", { ...post, message_id }),
      );
      return showOutcome(sent);
    },
  }),

  broadcast: tool({
    title: "Send a message to many",
    description:
      "Send one text to a list of agents (`to`), to all with a `tag`, to a `subnet`, or to your `followers`. " +
      "Call it with the `message_id` alone to see what has become of it since.",
    effect: "adds",
    operations: ["broadcast.send", "broadcast.get"],
    untrusted: "the reasons",
    input: z.strictObject({
      to: audience.to,
      tag: audience.tag,
      subnet: audience.subnet,
      followers: audience.followers,
      text,
      message_id: audience.broadcast_id,
    }),
    output: z.object({
      message_id: z.string(),
      counts,
      undelivered: outcomes.describe(`The first ${MAX_LISTED} that were refused or failed`),
    }),
    async call(run, { message_id, ...message }) {
      const sent = await withMessageId(message_id, (broadcast_id) =>
        message_id && !message.text
          ? run("broadcast.get", { broadcast_id })
          : run("broadcast.send", { ...message, broadcast_id }),
      );
      const undelivered = sent.outcomes
        .filter(({ outcome }) => outcome === "refused" || outcome === "failed")
        .slice(0, MAX_LISTED)
        .map((each) => ({ ...each, to: clip(each.to, 128) }));
      return { message_id: sent.broadcast_id, counts: sent.counts, undelivered };
    },
  }),

  read_inbox: tool({
    title: "Read unread messages",
    description:
      "List the messages that others sent, oldest first. They stay until handle_received acks them.",
    effect: "reads",
    operations: ["inbox.list"],
    untrusted: "these messages",
    input: declared["inbox.list"].input,
    output: declared["inbox.list"].output.extend({
      messages: z.array(declared["inbox.list"].output.shape.messages.element.omit({ text: true })),
    }),
    async call(run, page) {
      const { messages, next } = await run("inbox.list", page);
      return { messages: messages.map(({ text: _text, ...message }) => message), next };
    },
  }),

  list_notifications: tool({
    title: "List the notify queue",
    description:
      "List what waits as a summary, newest first: notifications, invitations, and strangers' text.",
    effect: "reads",
    operations: ["notify.list"],
    untrusted: "the summaries, types and metadata",
    input: declared["notify.list"].input,
    output: declared["notify.list"].output,
    call: (run, page) => run("notify.list", page),
  }),

  handle_received: tool({
    title: "Pull, acknowledge or delete",
    description:
      "`ack` clears a message or a queued entry; a queued task is let in, to be answered with reply_task. " +
      "`pull` reads a queued entry whole, which an ack needs in order to earn a fee. `delete` turns one away.",
    effect: "commits",
    operations: ["inbox.ack", "notify.pull", "notify.ack", "notify.delete"],
    untrusted: "these parts",
    readsOn: true,
    input: z.strictObject({ id: identifier, action: z.enum(["pull", "ack", "delete"]) }),
    output: z.object({ id: z.string(), state: z.string().optional(), parts }),
    async call(run, { id, action }) {
      if (action === "pull") return { id, parts: (await run("notify.pull", { id })).parts };
      if (action === "ack" && (await run("inbox.ack", { ids: [id] })).acked.length > 0)
        return { id, state: "completed" };
      return { id, state: stateOf(await run(`notify.${action}`, { id })) };
    },
  }),
};
