import assert from "node:assert/strict";
import { Agent } from "../../../src/client/index.ts";
import { KIB } from "../../../src/protocol/bytes.ts";
import { consoleOf } from "../../../test/console/session.ts";
import { TestNode } from "../../../test/support/node.ts";
import { pastTasks } from "../../../test/support/past-tasks.ts";
import { startService } from "../../../test/support/service.ts";
import { callsPerSecond, SKILL } from "../load.ts";
import { type Benchmark, elapsedMs, type Figures, interleaved } from "../measure.ts";
import { echoProvider } from "../our-node.ts";

const REAL_CALLS = 200;
const ROUNDS = 21;

/** Copies of the newest record, two for each task as a call leaves them. They are read here, never verified. */
const pastRecords = (count: number) => `
  WITH RECURSIVE past(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM past WHERE i < ${2 * count})
  INSERT INTO evidence SELECT seq + i, printf('%.1280c', '0'), json_set(line, '$.seq', seq + i)
  FROM past, (SELECT * FROM evidence ORDER BY seq DESC LIMIT 1)`;

/** An identity with this many calls, all of the last day, and the paths of its pages. */
async function siteWith(size: number, node: TestNode, echoUrl: string) {
  const { provider, target } = await echoProvider(node, echoUrl);
  const { id } = await new Agent(target.url, target.credentials).call(SKILL, {});
  const past = size - REAL_CALLS - 1;
  await node.sql(provider.aid, pastTasks(past));
  await node.sql(provider.aid, pastRecords(past));
  const at = `${Date.now()} - (${size} - n) * 500`;
  await node.sql(provider.aid, `UPDATE tasks SET created_at = ${at}, status_at = ${at} + n % 90 WHERE n > 1`);
  await node.evict(provider.aid);
  await callsPerSecond({ ...target, connections: 8, calls: REAL_CALLS });
  const paths = {
    directory: "/",
    agent: `/agents/${provider.aid}/`,
    reference: "/reference",
    waiting: "/console",
    tasks: "/console/tasks",
    tasks_no_match: "/console/tasks?view=Sent",
    thread: `/console/task?id=${id}`,
    capabilities: "/console/capabilities",
    capabilities_week: "/console/capabilities?period=Week",
    spending: "/console/spending",
    peers: "/console/peers",
    evidence: "/console/evidence",
    evidence_no_match: "/console/evidence?type=anet.payment",
    negotiations: "/console/negotiations",
    health: "/console/health",
  };
  return { paths, get: (await consoleOf(provider)).get };
}

export default {
  description:
    "each page's time and the largest page, with 100,000 tasks and 200,000 evidence records stored",
  async run() {
    const [node, echo] = await Promise.all([TestNode.start(), startService()]);
    try {
      const { paths, get } = await siteWith(100_000, node, echo.url);
      let largest = 0;
      const timed = (path: string) => () =>
        elapsedMs(async () => {
          const response = await get(path);
          assert.equal(response.status, 200, path);
          largest = Math.max(largest, (await response.arrayBuffer()).byteLength);
        });
      const contenders = Object.entries(paths).map(([name, path]) => [`${name}_ms`, timed(path)] as const);
      const ms: Figures = await interleaved(ROUNDS, Object.fromEntries(contenders));
      return { ...ms, slowest_ms: Math.max(...Object.values(ms)), largest_kib: largest / KIB };
    } finally {
      await Promise.all([node.stop(), echo.stop()]);
    }
  },
} satisfies Benchmark;
