import type { Command } from "commander";
import type { Output } from "../../operations/index.ts";
import { credits, guestAccount, isGuestAccount, MAX_CREDITS } from "../../protocol/authorization.ts";
import { randomId } from "../../protocol/crypto.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { AGENT_HELP, aidOf, fullName, recipientOf, shortName } from "../agents.ts";
import { UsageError, wholeNumber } from "../arguments.ts";
import { toCsv } from "../csv.ts";
import { fields, print, say, table } from "../output.ts";
import { offerRetry } from "../retry.ts";
import { asIdentity, asNodeAdmin, type IdentitySession } from "../session.ts";

const ACCOUNT_HELP = `${AGENT_HELP}; or guest:NAME`;
const AT_HELP = "on the node at this URL, or on the one that hosts this agent";
const COLUMNS = ["seq", "at", "kind", "payer", "payee", "amount", "ref", "purpose"];

type Statement = Output<"credits.statement">;

interface StatementOptions {
  at?: string;
  all?: boolean;
  csv?: boolean;
}

async function accountOf(agent: string): Promise<string> {
  if (URL.parse(agent)?.protocol.startsWith("http")) return aidOf(agent);
  if (isGuestAccount(agent)) return agent;
  if (!agent.startsWith("guest:")) return aidOf(agent);
  const me = asIdentity();
  const { guests } = await me.run("guests.list", {});
  // A grant cannot be taken back, so a mistyped name must not get one.
  if (guests.some(({ name }) => agent === `guest:${name}`)) return guestAccount(me.aid, agent);
  throw new Refusal("not_found", `There is no ${agent}. List the guests with: ${me.command("guests list")}`);
}

const located = (me: IdentitySession, at: string | undefined) => at && recipientOf(at, me.node);

async function grant(agent: string, amount: number, { ref = `grant-${randomId()}` }): Promise<void> {
  const [admin, account] = [await asNodeAdmin(), await accountOf(agent)];
  await admin.confirm(
    `Grant ${credits(amount)} on ${admin.node} to ${fullName(account)}. It cannot be undone.`,
  );
  const result = await admin
    .run("credits.grant", { account, amount, ref })
    .catch(offerRetry("granting", "--ref", ref));
  print(
    result,
    ({ granted, balance }) =>
      `${granted ? "Granted." : "That ref was granted before."} ${fullName(account)} has ${credits(balance)}.`,
  );
}

async function statementPages(agent: string | undefined, { at, all }: StatementOptions) {
  if ([agent, at, all].filter(Boolean).length > 1)
    throw new UsageError("Give one of an agent, --at and --all.");
  const limit = 1000;
  if (agent || all) {
    const [admin, account] = [await asNodeAdmin(), agent && (await accountOf(agent))];
    return (after: number) => admin.run("credits.statement", { account, after, limit });
  }
  const me = asIdentity();
  return (after: number) => me.run("payments.statement", { at: located(me, at), after, limit });
}

async function showStatement(agent: string | undefined, options: StatementOptions): Promise<void> {
  const pageAfter = await statementPages(agent, options);
  const entries: Statement["entries"] = [];
  if (options.csv) say(toCsv([COLUMNS]));
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: Statement = await pageAfter(after);
    if (!options.csv) entries.push(...page.entries);
    else if (page.entries.length > 0)
      say(toCsv(page.entries.map((entry) => COLUMNS.map((column) => entry[column as keyof typeof entry]))));
    // Another node's pages must lead somewhere.
    after = page.next !== undefined && page.next > after ? page.next : undefined;
  }
  if (options.csv) return;
  const party = (account: string | null) => (account ? shortName(account) : undefined);
  print({ entries }, () =>
    table(
      entries.map(({ at, kind, amount, payer, payee, purpose, ref }) => ({
        at,
        kind,
        amount,
        payer: party(payer),
        payee: party(payee),
        for: purpose ?? ref,
      })),
      "No credits have moved.",
    ),
  );
}

async function audit(): Promise<void> {
  const report = await (await asNodeAdmin()).run("credits.audit", {});
  print(report, ({ balanced, problems, ...totals }) => [
    balanced ? "The books balance." : "The books do not balance.",
    ...fields(totals),
    ...problems,
  ]);
  if (!report.balanced) process.exitCode = 1;
}

export function creditCommands(program: Command): void {
  program
    .command("balance")
    .description("Show the identity's credits")
    .option("--at <url>", AT_HELP)
    .action(async ({ at }: { at?: string }) => {
      const me = asIdentity();
      print(await me.run("payments.balance", { at: located(me, at) }), ({ balance, held, limits }) =>
        fields({ balance, held, "may authorize today": limits.left_today }),
      );
    });

  const group = program.command("credits").description("The node's ledger of prepaid credits");
  group
    .command("grant")
    .description("★ As the node's admin, give credits to an agent on any node, or to a guest")
    .argument("<agent>", ACCOUNT_HELP)
    .argument("<credits>", "how many", wholeNumber(1, MAX_CREDITS))
    .option("--ref <ref>", "an invoice number, say; the same ref never grants twice")
    .action(grant);

  group
    .command("statement")
    .description("List the identity's ledger entries, oldest first")
    .argument("[agent]", "as the node's admin: this account's, not the identity's")
    .option("--all", "as the node's admin: every account's")
    .option("--at <url>", AT_HELP)
    .option("--csv", "print CSV")
    .action(showStatement);

  group
    .command("audit")
    .description("As the node's admin, check that every balance is the sum of its entries")
    .action(audit);
}
