import * as z from "zod";
import { messagingOperations } from "../../operations/messaging.ts";
import { identifier, type Task } from "../../protocol/a2a.ts";
import { linesOf, SESSION_ENDS_AT, sessionStatusOf } from "../../protocol/post.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { noted, stateSeqOf } from "../../protocol/task-state.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { withMessageId } from "../messages.ts";
import { timeoutSeconds } from "../task-result.ts";
import { tool } from "../tool.ts";

const { to, ttl_seconds, message_id } = messagingOperations["session.invite"].input.shape;

const shownSession = z.object({
  id: z.string(),
  status: z.enum(["pending", "live", "closed", "declined"]),
  reason: z.string().optional(),
  ends_at: z.string().optional(),
});

const showSession = (session: Task): z.output<typeof shownSession> => ({
  id: session.id,
  status: sessionStatusOf(session),
  reason: noted(session, "reason"),
  ends_at: session.metadata?.[SESSION_ENDS_AT] as string | undefined,
});

export const sessionTools = {
  act_in_session: tool({
    title: "Open, speak in or close a session",
    description:
      "Live text with one agent for a limited time. `invite` takes `to`, and `text` to say what for. " +
      "The other actions take the session's `id`, and `say` takes `text`.",
    effect: "commits",
    operations: ["session.invite", "session.accept", "session.reject", "session.close", "task.message"],
    untrusted: "the reason",
    input: z.strictObject({
      action: z.enum(["invite", "accept", "reject", "say", "close"]),
      to: to.optional(),
      id: identifier.optional(),
      text: z.string().min(1).optional(),
      ttl_seconds,
      message_id,
    }),
    output: shownSession,
    async call(run, { action, to, id, text, ttl_seconds, message_id: given }) {
      const session = await withMessageId(given, (message_id) => {
        if (action === "invite" && to) return run("session.invite", { to, text, ttl_seconds, message_id });
        if (action === "invite" || !id)
          throw new Refusal("bad_request", "Give `to` to invite, and else `id`.");
        if (action === "say") return run("task.message", { id, text, message_id, history: 0 });
        return run(`session.${action}`, { id });
      });
      return showSession(session);
    },
  }),

  read_session: tool({
    title: "Wait for a session's next lines",
    description:
      "Return the other side's lines after `after`, waiting until there is one or the session's status changes.",
    effect: "reads",
    operations: ["task.get", "task.wait"],
    untrusted: "these lines and the reason",
    input: z.strictObject({
      id: identifier,
      after: z.int().min(0).default(0).describe("The `next` of the call before"),
      timeout_seconds: timeoutSeconds,
    }),
    output: shownSession.extend({ lines: z.array(z.string()), next: z.int() }),
    async call(run, { id, after, timeout_seconds }) {
      const deadline = Date.now() + timeout_seconds * SECOND_MS;
      let session = await run("task.get", { id });
      const status = sessionStatusOf(session);
      const theirs = () => linesOf(session).flatMap(({ mine, text }) => (mine ? [] : text));
      const isOpen = status === "pending" || status === "live";
      while (
        isOpen &&
        sessionStatusOf(session) === status &&
        theirs().length <= after &&
        Date.now() < deadline
      ) {
        const wait_ms = Math.max(0, deadline - Date.now());
        session = await run("task.wait", { id, after_seq: stateSeqOf(session), wait_ms });
      }
      return { ...showSession(session), lines: theirs().slice(after), next: theirs().length };
    },
  }),
};
