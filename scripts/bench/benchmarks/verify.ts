import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { signCheckpoint } from "../../../src/protocol/checkpoint.ts";
import { createSigner, randomId, randomSecret, sha256 } from "../../../src/protocol/crypto.ts";
import { EXPORT_FORMAT, FIRST_PREV, recordLine } from "../../../src/protocol/evidence.ts";
import { incept } from "../../../src/protocol/key-history.ts";
import { Frontier, leafHash } from "../../../src/protocol/merkle.ts";
import { POSTERN } from "../command.ts";
import { type Benchmark, elapsedMs, interleaved } from "../measure.ts";

const RECORDS = 1_000_000;
const BATCH = 10_000;

/** An export of the records that calls leave, each the size of the larger kind. */
function writeExport(folder: string): void {
  const signer = createSigner(randomSecret());
  const { aid, encoded } = incept(signer, signer);
  const tree = new Frontier();
  let head = FIRST_PREV;
  while (tree.size < RECORDS) {
    const lines = Array.from({ length: BATCH }, () => {
      const data = {
        task: `ix_${randomId()}`,
        peer: aid,
        skill: "text.echo",
        state: "completed",
        effect_status: "OK",
        request: head,
        result: sha256(head),
      };
      const line = recordLine(tree.size, head, "anet.capability.effect", Date.now(), data);
      head = leafHash(line);
      tree.append(head);
      return `${line}\n`;
    });
    appendFileSync(join(folder, "evidence.ael.jsonl"), lines.join(""));
  }
  const checkpoint = signCheckpoint(aid, signer, tree.head());
  writeFileSync(
    join(folder, "manifest.json"),
    JSON.stringify({ format: EXPORT_FORMAT, aid, length: RECORDS, head_id: head, checkpoint }),
  );
  writeFileSync(join(folder, "kel.b64"), encoded);
}

/** By way of a shell, since a process's peak memory starts at that of the one that forked it. */
const node = (...args: string[]) =>
  elapsedMs(() => execFileSync("sh", ["-c", '"$@"; exit', "sh", process.execPath, ...args]));

export default {
  description: "`postern verify --chain` on a million records",
  async run() {
    const folder = mkdtempSync(join(tmpdir(), "postern-bench-"));
    const [peakFile, probe] = [join(folder, "peak"), join(folder, "probe.cjs")];
    const reportPeak = `require("fs").writeFileSync(${JSON.stringify(peakFile)}, String(process.resourceUsage().maxRSS))`;
    try {
      writeExport(folder);
      writeFileSync(probe, `process.on("exit", () => ${reportPeak});`);
      const { ms } = await interleaved(3, {
        ms: () => node("--require", probe, POSTERN, "verify", "--chain", folder),
      });
      return {
        records_per_second: (RECORDS / ms) * 1000,
        peak_memory_mb: Number(readFileSync(peakFile, "utf8")) / 1024,
      };
    } finally {
      rmSync(folder, { recursive: true });
    }
  },
} satisfies Benchmark;
