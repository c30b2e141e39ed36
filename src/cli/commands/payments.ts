import { type Command, InvalidArgumentError } from "commander";
import type { Output } from "../../operations/index.ts";
import { credits, MAX_CREDITS } from "../../protocol/authorization.ts";
import { type Config, config } from "../../protocol/config.ts";
import { noted, stateOf } from "../../protocol/task-state.ts";
import { quoteOf } from "../../protocol/x402.ts";
import { AGENT_HELP, aidOf, fullName, nameOf } from "../agents.ts";
import { wholeNumber } from "../arguments.ts";
import { describeChanges } from "../changes.ts";
import { fields, print, table } from "../output.ts";
import { asIdentity } from "../session.ts";
import { judge, printTask } from "../task-view.ts";

type Limits = Partial<Config["payments"]>;

const LIMITS = Object.keys(config.shape.payments.unwrap().shape);

function limitSetting(text: string, earlier: Limits = {}): Limits {
  const [, name = "", value = ""] = /^(.*?)=(.*)$/.exec(text) ?? [];
  if (!LIMITS.includes(name))
    throw new InvalidArgumentError(`Give NAME=CREDITS, where NAME is one of ${LIMITS.join(", ")}.`);
  return { ...earlier, [name]: wholeNumber(0, MAX_CREDITS)(value) };
}

const printSpending = (spending: Output<"payments.show">) => print(spending, fields);

async function pay(id: string, { reject }: { reject?: boolean }): Promise<void> {
  const me = asIdentity();
  if (reject) return printTask(await me.run("payments.reject", { id }));
  const quoted = await me.run("task.get", { id, role: "requester", history: 0 });
  const quote = quoteOf(quoted);
  // Without a quote there is nothing to confirm, and the node says why.
  if (quote) {
    await me.confirm(
      `Pay ${credits(quote.amount)} to ${fullName(String(quote.payee))} for ${noted(quoted, "skill")}, ` +
        "charged only if the call completes.",
    );
  }
  const task = await me.run(me.role === "agent" || !quote ? "payments.submit" : "payments.pay", { id });
  printTask(task);
  judge(me, task);
  if (stateOf(task) === "input-required") process.exitCode = 1;
}

function limitCommands(payments: Command): void {
  payments
    .command("show")
    .description("Show the limits, and how much of them is left today (UTC)")
    .action(async () => printSpending(await asIdentity().run("payments.show", {})));

  payments
    .command("set")
    .description("★ Change spending limits")
    .argument("<name=credits...>", LIMITS.join(", "), limitSetting)
    .action(async (limits: Limits) => {
      const me = asIdentity();
      const { changes } = await me.run("payments.set", { ...limits, dry_run: true });
      if (changes.length > 0) {
        const named = changes.map((change) => ({ ...change, field: change.field.replace("payments.", "") }));
        await me.confirm(["Change this identity's payment limits:", ...describeChanges(named)]);
        await me.run("payments.set", limits);
      }
      printSpending(await me.run("payments.show", {}));
    });
}

function payeeCommands(payees: Command): void {
  const printChange = (change: Output<"payees.add">) =>
    print(change, ({ aid, listed }) => `${fullName(aid)} is ${listed ? "on" : "not on"} the payee list.`);

  payees
    .command("add")
    .description("★ Let the node and its agents pay an agent, within their limits")
    .argument("<agent>", AGENT_HELP)
    .action(async (agent: string) => {
      const me = asIdentity();
      const aid = await aidOf(agent);
      await me.confirm(
        `Add ${fullName(aid)} to the payee list: it can be paid without asking, within the limits.`,
      );
      printChange(await me.run("payees.add", { aid }));
    });

  payees
    .command("remove")
    .description("Take a payee off the list; only the operator can then pay it")
    .argument("<agent>", AGENT_HELP)
    .action(async (agent: string) =>
      printChange(await asIdentity().run("payees.remove", { aid: await aidOf(agent) })),
    );

  payees
    .command("list")
    .description("List the payees")
    .action(async () =>
      print(await asIdentity().run("payees.list", {}), (listed) =>
        table(
          listed.payees.map(({ aid, since }) => ({ name: nameOf(aid), payee: aid, since })),
          "No payees are listed.",
        ),
      ),
    );
}

export function paymentCommands(program: Command): void {
  program
    .command("pay")
    .description("★ Pay the quote that a task waits on; with an agent's token, within the agent limits")
    .argument("<task>")
    .option("--reject", "decline the quote, which ends the task")
    .action(pay);
  limitCommands(program.command("payments").description("How much the identity may spend, and who decides"));
  payeeCommands(program.command("payees").description("Who may be paid without the operator"));
}
