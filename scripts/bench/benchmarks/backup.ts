import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../../../src/client/index.ts";
import { MIB } from "../../../src/protocol/bytes.ts";
import { Shell } from "../../../test/cli/shell.ts";
import { TestNode } from "../../../test/support/node.ts";
import { startService } from "../../../test/support/service.ts";
import { callsPerSecond, SKILL } from "../load.ts";
import { type Benchmark, elapsedMs } from "../measure.ts";
import { echoProvider } from "../our-node.ts";

const TASKS = 100_000;

const REAL_CALLS = 100;

const hexOf = (length: string) => `lower(hex(randomblob((${length}) / 2)))`;

/** Rows of the size of a real call's. Whatever differs between calls is random, so they compress no better. */
const copies = (count: number) => [
  `WITH RECURSIVE more(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM more WHERE i < ${count})
   INSERT INTO tasks (id, role, peer, skill, trust, created_at, state, state_seq, status_at, listed_at,
     kept_since, public_call, content_bytes, spilled, notes, facts, opening, closing)
   SELECT 'ix_' || ${hexOf("32")}, role, peer, skill, trust, created_at + i, state, state_seq, status_at + i,
     listed_at + i, kept_since + i, public_call, content_bytes, spilled,
     json_set(notes, '$.request', ${hexOf("64")}, '$.nonce', ${hexOf("32")}),
     json_set(facts, '$."anet.receipt"', ${hexOf(`length(facts ->> '$."anet.receipt"')`)}),
     randomblob(length(opening)), randomblob(length(closing))
   FROM more, tasks WHERE n = 1`,
  `WITH RECURSIVE
     last AS (SELECT seq, line FROM evidence ORDER BY seq DESC LIMIT 1),
     more(i) AS (SELECT seq + 1 FROM last UNION ALL SELECT i + 1 FROM more, last WHERE i < seq + ${2 * count}),
     spans(span) AS (SELECT 1 UNION ALL SELECT span * 2 FROM spans WHERE span < ${4 * count})
   INSERT INTO evidence SELECT i, ${hexOf("64 * (SELECT count(*) FROM spans WHERE (i + 1) % span = 0)")},
     json_set(line, '$.seq', i, '$.prev', ${hexOf("64")}, '$.salt', ${hexOf("32")},
       '$.data.task', ${hexOf("34")}, '$.data.request', ${hexOf("64")}, '$.data.result', ${hexOf("64")})
   FROM more, last`,
];

async function fill(node: TestNode, echoUrl: string) {
  const { provider, target } = await echoProvider(node, echoUrl);
  const caller = new Agent(target.url, target.credentials);
  await caller.call(SKILL, {});
  for (const query of copies(TASKS - REAL_CALLS - 1)) await node.sql(provider.aid, query);
  await node.evict(provider.aid);
  await callsPerSecond({ ...target, connections: 8, calls: REAL_CALLS });
  assert.deepEqual(await node.sql(provider.aid, "SELECT count(*) AS tasks FROM tasks"), [{ tasks: TASKS }]);
  return { call: () => caller.call(SKILL, {}) };
}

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
      const { call } = await fill(Object.assign(node, { adminKey }), echo.url);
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
