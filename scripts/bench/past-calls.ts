import assert from "node:assert/strict";
import { Agent } from "../../src/client/index.ts";
import type { TestNode } from "../../test/support/node.ts";
import { callsPerSecond, SKILL } from "./load.ts";
import { echoProvider } from "./our-node.ts";

const REAL_CALLS = 100;
const COPIES_AT_ONCE = 50_000;

const hexOf = (length: number | string) => `lower(hex(randomblob((${length}) / 2)))`;

/** Rows of the size of the first call's. Whatever differs between calls is random, as in real ones. */
const copies = (count: number, leftAfter: number) => [
  `WITH RECURSIVE more(ago) AS (SELECT ${leftAfter + count} UNION ALL SELECT ago - 1 FROM more LIMIT ${count})
   INSERT INTO tasks (id, role, peer, skill, trust, created_at, state, state_seq, status_at, listed_at,
     kept_since, public_call, content_bytes, spilled, notes, facts, signed, opening, closing)
   SELECT 'ix_' || ${hexOf(32)}, role, peer, skill, trust, created_at - ago, state, state_seq, status_at - ago,
     listed_at - ago, kept_since - ago, public_call, content_bytes, spilled,
     json_set(notes, '$.request', ${hexOf(64)}, '$.nonce', ${hexOf(32)}), facts,
     json_set(signed, '$.root', ${hexOf(64)}, '$.signature', ${hexOf(86)}),
     randomblob(length(opening)), randomblob(length(closing))
   FROM more, tasks WHERE n = 1`,
  `WITH RECURSIVE
     last AS (SELECT seq, line FROM evidence ORDER BY seq DESC LIMIT 1),
     more(i) AS (SELECT seq + 1 FROM last UNION ALL SELECT i + 1 FROM more LIMIT ${2 * count}),
     spans(span) AS (SELECT 1 UNION ALL SELECT span * 2 FROM spans LIMIT 24)
   INSERT INTO evidence SELECT i, ${hexOf("64 * (SELECT count(*) FROM spans WHERE (i + 1) % span = 0)")},
     json_set(line, '$.seq', i, '$.prev', ${hexOf(64)}, '$.salt', ${hexOf(32)},
       '$.data.task', ${hexOf(34)}, '$.data.request', ${hexOf(64)}, '$.data.result', ${hexOf(64)})
   FROM more, last`,
];

/** Real calls keep these marks near the end as they go, so that waking reads few rows. */
const MARKS = `
  INSERT OR REPLACE INTO settings
  SELECT column1, (SELECT max(n) FROM tasks) FROM (VALUES ('counted_through'), ('settled_through'))
  UNION ALL SELECT 'stats_counted', 
    json_object('at', max(status_at), 'tasks', json_array(), 'settledThrough', max(n)) FROM tasks`;

/** An echo provider that has served this many calls: a few real ones, and copies of the first. */
export async function providerWithPast(node: TestNode, echoUrl: string, calls: number) {
  const { provider, target } = await echoProvider(node, echoUrl);
  await new Agent(target.url, target.credentials).call(SKILL, {});
  for (let left = calls - REAL_CALLS - 1; left > 0; left -= COPIES_AT_ONCE) {
    const count = Math.min(left, COPIES_AT_ONCE);
    for (const query of copies(count, left - count)) await node.sql(provider.aid, query);
  }
  await node.sql(provider.aid, MARKS);
  await node.evict(provider.aid);
  await callsPerSecond({ ...target, connections: 8, calls: REAL_CALLS });
  assert.deepEqual(await node.sql(provider.aid, "SELECT count(*) AS calls FROM tasks"), [{ calls }]);
  return { provider, target };
}
