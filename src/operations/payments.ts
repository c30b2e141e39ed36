// The identity as a payer.
import * as z from "zod";
import { identifier, task } from "../protocol/a2a.ts";
import { MAX_CREDITS } from "../protocol/authorization.ts";
import { isSettled, stateOf } from "../protocol/task-state.ts";
import { changeReport } from "./config.ts";
import { agentReference, dryRun, nothing, operation, type Role } from "./declare.ts";
import { standing, statement, statementPage } from "./ledger.ts";
import { waitMs } from "./tasks.ts";

const limit = z.int().min(0).max(MAX_CREDITS);

const limits = z.strictObject({
  auto_max: limit,
  agent_max: limit,
  agent_daily_max: limit,
  explicit_max: limit,
  daily_max: limit,
});

const spending = limits.extend({
  spent_today: z.int().describe("Authorized today (UTC), whether or not it was then charged"),
  agent_spent_today: z.int(),
  left_today: z.int(),
  agent_left_today: z.int(),
  payees: z.int(),
});

const at = agentReference
  .optional()
  .describe("Another node's URL, or an agent there; by default, this identity's own node");

const payeeChange = z.object({ aid: z.string(), listed: z.boolean(), changed: z.boolean() });

const answeringAQuote = (role: Role, description: string) =>
  operation({
    role,
    description,
    input: z.strictObject({ id: identifier, wait_ms: waitMs }),
    output: task,
    wait: ({ wait_ms }) => ({ ms: wait_ms, done: (current) => isSettled(stateOf(current)) }),
  });

export const paymentOperations = {
  "payments.submit": answeringAQuote(
    "agent",
    "Pay a task's quote within the agent limits, whoever asks. Past them, the task stays input-required, " +
      "and its anet.spend_refusal names the limit and the operator's command.",
  ),
  "payments.pay": answeringAQuote(
    "operator",
    "Pay a task's quote by hand, within explicit_max and daily_max.",
  ),
  "payments.reject": answeringAQuote("agent", "Decline a task's quote, which ends the task."),
  "payments.balance": operation({
    role: "agent",
    description: "Show the identity's credits on one node, and its spending limits.",
    input: z.strictObject({ at }),
    output: standing.extend({ limits: spending }),
  }),
  "payments.statement": operation({
    role: "agent",
    description: "List the identity's ledger entries on one node, oldest first.",
    input: statementPage.extend({ at }),
    output: statement,
  }),
  "payments.show": operation({
    role: "agent",
    description: "Show the spending limits, and how much of them is left today.",
    input: nothing,
    output: spending,
  }),
  "payments.set": operation({
    description: "Change spending limits. Those left out stay as they are.",
    input: limits.partial().extend({ dry_run: dryRun }),
    output: changeReport,
  }),
  "payees.add": operation({
    description: "List a payee, so that the node and its agents may pay it within their limits.",
    input: z.strictObject({ aid: agentReference }),
    output: payeeChange,
  }),
  "payees.remove": operation({
    description: "Take a payee off the list. The operator can still pay it by hand.",
    input: z.strictObject({ aid: agentReference }),
    output: payeeChange,
  }),
  "payees.list": operation({
    role: "agent",
    description: "List the payees.",
    input: nothing,
    output: z.object({ payees: z.array(z.object({ aid: z.string(), since: z.string() })) }),
  }),
};
