/** @jsxRuntime automatic @jsxImportSource hono/jsx */
// Decisions about what waits: held tasks, quotes and held payloads.
import type { Task } from "../../protocol/a2a.ts";
import { credits } from "../../protocol/authorization.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { spendRefusal } from "../../protocol/spending.ts";
import { noted } from "../../protocol/task-state.ts";
import { utcDay } from "../../protocol/time.ts";
import { href, number } from "../format.ts";
import { Time, Words } from "../parts.tsx";
import { type Decisions, thenStay } from "./decision.ts";
import { Peer, SECTIONS } from "./frame.tsx";
import { negotiationPath, offerIn } from "./offers.tsx";
import { Content, keyOf, openQuote, peerOf, StateBadge, taskKeyIn } from "./task-parts.tsx";
import type { Visit } from "./visit.ts";

const REQUEST_BYTES = 80_000;

const toThread = (task: Task) => ({ path: "/console/task", parameters: keyOf(task) });

const about = (visit: Visit, task: Task) => ({
  [noted(task, "role") === "provider" ? "From" : "To"]: <Peer visit={visit} id={peerOf(task)} whole />,
  Task: (
    <a class="mono" href={href("/console/task", keyOf(task))}>
      {task.id}
    </a>
  ),
});

async function heldTask(visit: Visit, id: string) {
  const task = await visit.run("task.get", { id, role: "provider" });
  if (!noted(task, "held")) throw new Refusal("conflict", "This task no longer waits for approval.");
  // The agent reads a message's metadata too, so the approver sees it.
  const parts = (task.history ?? []).flatMap(({ parts, metadata }) =>
    metadata ? [...parts, { data: metadata }] : parts,
  );
  return {
    section: "Waiting",
    facts: about(visit, task),
    content: <Content parts={parts} bytes={REQUEST_BYTES} />,
  } as const;
}

async function quoted(visit: Visit, id: string) {
  const task = await visit.run("task.get", { id, role: "requester" });
  const quote = openQuote(task);
  if (!quote) throw new Refusal("conflict", "This task has no quote that waits for an answer.");
  const facts = {
    Amount: <b>{credits(quote.amount)}</b>,
    For: <code>{noted(task, "skill") ?? "a text task"}</code>,
    ...about(visit, task),
  };
  return { task, quote, facts };
}

async function heldPayload({ run }: Visit, id: string) {
  const held = (await run("anp.held", {})).held.find((one) => one.id === id);
  if (!held) throw new Refusal("conflict", "This payload is no longer held.");
  const { session } = await run("anp.read", { session: held.session, limit: 1 });
  const { kind, payload } = held.move;
  const facts = {
    To: (
      <a href={negotiationPath(session.id)}>
        <Words text={session.vendor.vendor_name} most={160} />
      </a>
    ),
    Kind: kind.replace("_", " "),
    Discloses: held.matches?.join("; ") || "Screening could not run on it.",
  };
  // Never cut: what is not shown here would leave unseen.
  const whole = offerIn(payload) ? JSON.stringify(payload, null, 2) : Object.values(payload).join("\n\n");
  return {
    section: "Waiting",
    facts,
    content: (
      <div class="said" dir="auto">
        {whole}
      </div>
    ),
  } as const;
}

export const taskDecisions = {
  approve: async (visit, { id = "" }) => ({
    ...(await heldTask(visit, id)),
    question: "Approve this task?",
    effect: "Your agent gets this task and its follow-ups. The sender stays a stranger for any other.",
    button: "Approve the task",
    act: () => thenStay(visit.run("inbound.approve", { id })),
  }),

  reject: async (visit, { id = "" }) => ({
    ...(await heldTask(visit, id)),
    question: "Reject this task?",
    effect: "The task ends, and your agent never reads it. The sender learns that you declined.",
    button: "Reject the task",
    danger: true,
    act: () => thenStay(visit.run("inbound.reject", { id })),
  }),

  async pay(visit, { id = "" }) {
    const [{ task, quote, facts }, limits] = await Promise.all([
      quoted(visit, id),
      visit.run("payments.show", {}),
    ]);
    const spent = { day: utcDay(Date.now()), total: limits.spent_today, agent: limits.agent_spent_today };
    const refusal = spendRefusal(limits, spent, {
      tier: "manual",
      amount: quote.amount,
      payeeListed: false,
      listPrice: undefined,
    });
    return {
      section: "Waiting",
      question: `Pay ${credits(quote.amount)}?`,
      effect: "The credits are held now, and charged only if the task completes. Metered work may cost less.",
      facts: {
        ...facts,
        Payee: quote.payee !== peerOf(task) && <code>{quote.payee}</code>,
        "Left today":
          !refusal &&
          `${number(limits.left_today)} now, ${number(limits.left_today - quote.amount)} after this`,
        "Quote expires": <Time at={quote.expires_at} />,
      },
      content: <Content parts={task.history?.[0]?.parts ?? []} bytes={REQUEST_BYTES} />,
      button: `Pay ${credits(quote.amount)}`,
      obstacle: refusal && (
        <>
          {refusal.message} <a href={SECTIONS.Spending}>Raise the limit</a> first.
        </>
      ),
      terms: quote,
      async act() {
        const paid = await visit.run("payments.pay", { id, wait_ms: 0 });
        if (openQuote(paid))
          throw new Refusal("conflict", "A spending limit refused the payment, so nothing was paid.");
        return toThread(paid);
      },
    };
  },

  decline: async (visit, { id = "" }) => ({
    section: "Waiting",
    question: "Decline this quote?",
    effect: "The task ends. Nothing runs, and nothing is charged.",
    facts: (await quoted(visit, id)).facts,
    button: "Decline the quote",
    danger: true,
    act: () => thenStay(visit.run("payments.reject", { id, wait_ms: 0 })),
  }),

  async cancel(visit, given) {
    const key = taskKeyIn(given);
    const task = await visit.run("task.get", { ...key, history: 0 });
    const how =
      noted(task, "role") === "provider"
        ? "The task ends now."
        : "Its provider is asked to stop, and may finish first.";
    return {
      section: "Tasks",
      question: "Cancel this task?",
      effect: `${how} Work that has been done is not undone.`,
      facts: { ...about(visit, task), State: <StateBadge task={task} /> },
      button: "Cancel the task",
      danger: true,
      act: () => visit.run("task.cancel", { ...key, wait_ms: 0 }).then(toThread),
    };
  },

  release: async (visit, { id = "" }) => ({
    ...(await heldPayload(visit, id)),
    question: "Send this to the vendor?",
    effect: "It goes exactly as shown, into a signed log that neither side can change.",
    button: "Send it",
    danger: true,
    act: () => thenStay(visit.run("anp.release", { id })),
  }),

  discard: async (visit, { id = "" }) => ({
    ...(await heldPayload(visit, id)),
    question: "Discard this payload?",
    effect: "It is deleted, and the vendor never sees it.",
    button: "Discard it",
    act: () => thenStay(visit.run("anp.discard", { id })),
  }),
} satisfies Decisions;
