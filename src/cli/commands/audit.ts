import { type Command, Option } from "commander";
import { verifyRecordProof } from "../../protocol/record-proof.ts";
import { peerOf } from "../agents.ts";
import { pastTime, SINCE_HELP, wholeNumber } from "../arguments.ts";
import { writeExport } from "../evidence-export.ts";
import { counted, fields, hint, print, shellWord, shorten, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asIdentity } from "../session.ts";

const RECORDS_PER_PAGE = 1000;

const FILTERS = ["type", "peer", "since", "limit"];

interface Filter {
  type?: string;
  peer?: string;
  since?: string;
  limit: number;
}

async function list({ type, peer, since, limit }: Filter): Promise<void> {
  const me = asIdentity();
  const filter = { type, since, peer: peer && (await peerOf(peer)) };
  let chain: { length: number; head_id: string } | undefined;
  const found = await newest(limit, RECORDS_PER_PAGE, async (page) => {
    const { records, next, ...head } = await me.run("audit.list", { ...filter, ...page });
    chain ??= head;
    return { items: records.reverse(), next };
  });
  print({ records: found.reverse(), ...chain }, ({ records }) => [
    ...table(
      records.map(({ seq, at, type, data }) => ({ seq, at, type, data: shorten(JSON.stringify(data), 70) })),
      "No record matches.",
    ),
    `The chain has ${counted(chain?.length ?? 0, "record")}; its head is ${chain?.head_id}`,
  ]);
}

async function exportTo(folder: string): Promise<void> {
  const { aid, size, head_id } = await writeExport(asIdentity(), folder);
  print({ aid, length: size, head_id, dir: folder }, () => fields({ aid, head: head_id }));
  hint(
    `exported the whole chain (${counted(size, "record")}) to ${folder} — ` +
      `check it with: postern verify --chain ${shellWord(folder)}`,
  );
}

async function prove(seq: number): Promise<void> {
  const proof = await asIdentity().run("audit.prove", { seq });
  verifyRecordProof(proof);
  print(proof);
  hint("Save this to a file. Anyone can check it with: postern verify --proof FILE");
}

export function auditCommands(program: Command): void {
  program
    .command("audit")
    .description("Read the identity's evidence chain, export it, or prove one record")
    .option("--type <type>", "only this type of record, or those under it, as in anet.delegation")
    .option("--peer <agent>", "only records about this agent")
    .option("--since <time>", SINCE_HELP, pastTime)
    .addOption(limitOption(100))
    .addOption(new Option("--export <dir>", "write the whole chain to a new folder").conflicts(FILTERS))
    .addOption(
      new Option("--prove <seq>", "print a proof of this record that discloses no other")
        .argParser(wholeNumber())
        .conflicts([...FILTERS, "export"]),
    )
    .action((options: Filter & { export?: string; prove?: number }) => {
      if (options.prove !== undefined) return prove(options.prove);
      return options.export === undefined ? list(options) : exportTo(options.export);
    });
}
