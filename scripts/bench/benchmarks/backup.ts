import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../../../src/client/index.ts";
import { MIB } from "../../../src/protocol/bytes.ts";
import { Shell } from "../../../test/cli/shell.ts";
import { TestNode } from "../../../test/support/node.ts";
import { startService } from "../../../test/support/service.ts";
import { SKILL } from "../load.ts";
import { type Benchmark, elapsedMs } from "../measure.ts";
import { providerWithPast } from "../past-calls.ts";

const TASKS = 100_000;

export default {
  description: "`postern backup` and `postern restore` of a node with 100,000 tasks",
  async run() {
    const shell = new Shell();
    await shell.out("postern init site");
    const secrets = JSON.parse(readFileSync(join(shell.dir, "site/secrets.json"), "utf8"));
    const start = () => TestNode.start(secrets);
    const [node, empty, echo] = await Promise.all([start(), start(), startService()]);
    const adminKey = (await shell.out('cat "$POSTERN_HOME"/admin-keys/*.key')).trim();
    const reportPeak = 'require("fs").writeFileSync("peak", String(process.resourceUsage().maxRSS))';
    const probe = shell.write("probe.cjs", `process.on("exit", () => ${reportPeak});`);
    Object.assign(shell.env, {
      POSTERN_PASSPHRASE: "a benchmark",
      POSTERN_OPERATOR_KEY: adminKey,
      NODE_OPTIONS: `--require ${probe}`,
    });
    const peakMb = () => Number(readFileSync(join(shell.dir, "peak"), "utf8")) / 1024;
    try {
      const { target } = await providerWithPast(Object.assign(node, { adminKey }), echo.url, TASKS);
      const call = () => new Agent(target.url, target.credentials).call(SKILL, {});
      let [bytes, slowestMs] = [0, 0];
      const backingUp = elapsedMs(async () => {
        ({ bytes } = await shell.json(`postern --node ${node.origin} backup file`));
      });
      while (!(await Promise.race([backingUp, sleep(250)])))
        slowestMs = Math.max(slowestMs, await elapsedMs(call));
      const backup = { backup_seconds: (await backingUp) / 1000, backup_peak_memory_mb: peakMb() };
      const restoreMs = await elapsedMs(() => shell.out(`postern --node ${empty.origin} restore file`));
      return {
        ...backup,
        file_mb: bytes / MIB,
        slowest_call_meanwhile_ms: slowestMs,
        restore_seconds: restoreMs / 1000,
        restore_peak_memory_mb: peakMb(),
      };
    } finally {
      await Promise.all([node.stop(), empty.stop(), echo.stop(), shell.close()]);
    }
  },
} satisfies Benchmark;
