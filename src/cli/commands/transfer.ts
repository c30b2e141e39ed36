import { type Command, Option } from "commander";
import type { Request } from "../../operations/index.ts";
import { TRANSFER_STATUSES, type Transfer, type TransferStatus } from "../../operations/wallet.ts";
import { AGENT_HELP, fullName, recipientOf, shortName } from "../agents.ts";
import { UsageError } from "../arguments.ts";
import { fields, hint, print, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asIdentity } from "../session.ts";

const PAGE_SIZE = 200;

const printTransfer = (transfer: Transfer) =>
  print(transfer, ({ id, status, buyer, seller, ...rest }) => [
    `${id}  ${status}`,
    ...fields({ buyer: fullName(buyer), seller: fullName(seller), ...rest }),
  ]);

async function create({ to, ...terms }: Request<"transfer.create">): Promise<void> {
  const me = asIdentity();
  const created = await me.run("transfer.create", { to: recipientOf(to, me.node), ...terms });
  printTransfer(created);
  hint(`Once you have paid, run: ${me.command(`transfer confirm ${created.id} --reference REFERENCE`)}`);
}

async function confirm(
  named: string | undefined,
  options: { taskId?: string; reference?: string; txHash?: string },
) {
  const { taskId: id = named, txHash, reference = txHash } = options;
  if (!id || !reference) throw new UsageError("Give the transfer's id and --reference.");
  const confirmed = await asIdentity().run("transfer.confirm", { id, reference });
  printTransfer(confirmed);
  if (confirmed.status === "confirmed") hint(`It counts once the seller runs: postern transfer ack ${id}`);
}

async function list(id: string | undefined, { status, limit }: { status?: TransferStatus; limit: number }) {
  const me = asIdentity();
  const transfers = await newest(limit, PAGE_SIZE, async (page) => {
    const { transfers: items, next } = await me.run("transfer.status", { id, status, ...page });
    return { items, next };
  });
  print({ transfers }, () =>
    table(
      transfers.map((each) => ({
        transfer: each.id,
        buyer: shortName(each.buyer),
        seller: shortName(each.seller),
        amount: `${each.amount} ${each.currency}`,
        by: [each.method, each.network].filter(Boolean).join(" on "),
        status: each.status,
        reference: each.reference,
      })),
      "No transfer matches.",
    ),
  );
}

export function transferCommands(program: Command): void {
  const transfer = program.command("transfer").description("Record payments that are made elsewhere");

  transfer
    .command("create")
    .description("As the buyer, note a payment that you will make; prints where to pay")
    .requiredOption("--to <agent>", AGENT_HELP)
    .requiredOption("--amount <amount>", "such as 0.50")
    .requiredOption("--currency <code>", "such as USD")
    .requiredOption("--method <method>", "one that the seller's wallet lists")
    .option("--network <network>", "one that the seller's wallet lists")
    .option("--description <text>", "what it pays for")
    .action(create);

  transfer
    .command("confirm")
    .description("As the buyer, tell the seller that you have paid")
    .argument("[transfer]")
    .option("--reference <reference>", "what names the payment where it was made; each is used once")
    .option("--task-id <transfer>", "the same as the argument")
    .option("--tx-hash <hash>", "the same as --reference")
    .action(confirm);

  transfer
    .command("ack")
    .description("As the seller, say that the money came, which makes the transfer count")
    .argument("<transfer>")
    .option("--reject", "say that it did not, which frees its reference")
    .action(async (id: string, { reject }: { reject?: boolean }) =>
      printTransfer(await asIdentity().run("transfer.ack", { id, reject })),
    );

  transfer
    .command("status")
    .description("List transfers, newest first")
    .argument("[transfer]", "only this one")
    .addOption(new Option("--status <status>", "only those that stand so").choices(TRANSFER_STATUSES))
    .addOption(limitOption(50))
    .action(list);
}
