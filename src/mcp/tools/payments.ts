import * as z from "zod";
import { paymentOperations } from "../../operations/payments.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { returnsTask, showRecent, taskId, timeoutSeconds } from "../task-result.ts";
import { tool } from "../tool.ts";

const balance = paymentOperations["payments.balance"];

export const paymentTools = {
  submit_payment: tool({
    title: "Pay a quote",
    description:
      "Pay the price that a task asks, if the user wants that, and wait for the task. Above the agent limits " +
      "nothing is paid: the task stays input-required, and anet.spend_refusal names the operator's command.",
    effect: "commits",
    operations: ["payments.submit"],
    input: z.strictObject({ task_id: taskId, timeout_seconds: timeoutSeconds }),
    ...returnsTask,
    call: async (run, { task_id, timeout_seconds }) =>
      showRecent(await run("payments.submit", { id: task_id, wait_ms: timeout_seconds * SECOND_MS })),
  }),

  reject_payment: tool({
    title: "Decline a quote",
    description: "Decline the price that a task asks. The task ends, and nothing is paid.",
    effect: "commits",
    operations: ["payments.reject"],
    input: z.strictObject({ task_id: taskId }),
    ...returnsTask,
    call: async (run, { task_id }) => showRecent(await run("payments.reject", { id: task_id })),
  }),

  get_balance: tool({
    title: "Show credits and limits",
    description: `${balance.description} A price is paid from the credits on its payee's node.`,
    effect: "reads",
    operations: ["payments.balance"],
    untrusted: "`ledger` and `account`, if you named another node",
    input: balance.input,
    output: balance.output,
    call: (run, where) => run("payments.balance", where),
  }),
};
