import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { inflateRawSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { type BackupPage, backUpIdentity, backUpNode } from "../../src/client/backup.ts";
import { THE_HUB } from "../../src/protocol/backup.ts";
import { GENEROUS, peerOf, rowsOf } from "../support/calls.ts";
import { ROOT, TestNode } from "../support/node.ts";
import { pastTasks } from "../support/past-tasks.ts";
import { serving, startService } from "../support/service.ts";
import { custodianOf } from "./support.ts";

const [node, service] = await Promise.all([TestNode.start(), startService()]);
afterAll(() => Promise.all([node.stop(), service.stop()]));

const PAST = 7000;

/** An identity of several pages. */
async function large() {
  const provider = await node.identity("provider", serving("work", service.url, { limits: GENEROUS }));
  const peer = peerOf(provider.url);
  await peer.call("work", {});
  await node.sql(provider.aid, pastTasks(PAST));
  await node.evict(provider.aid);
  for (const name of ["a", "b", "c"]) await provider.run("guests.add", { name });
  return { provider, peer };
}

function tablesIn(pages: BackupPage[]): Record<string, unknown[]> {
  const tables: Record<string, unknown[]> = {};
  for (const { page } of pages) {
    for (const { table, rows } of JSON.parse(inflateRawSync(Buffer.from(page, "base64")).toString()).batches)
      if (table !== "nonces") tables[table] = [...(tables[table] ?? []), ...rows];
  }
  return tables;
}

const keptAside = (aid: string) => node.sql(aid, "SELECT name FROM sqlite_master WHERE name GLOB '_was_*'");

test("a snapshot is the object at its first page, whatever is written, deleted or evicted meanwhile", async () => {
  const { provider, peer } = await large();
  const quiet = tablesIn(await Array.fromAsync(backUpIdentity(provider, provider.aid)));
  expect(quiet.tasks).toHaveLength(PAST + 1);

  const pages: BackupPage[] = [];
  for await (const page of backUpIdentity(provider, provider.aid)) {
    const round = pages.push(page);
    await peer.call("work", { round });
    await provider.run("guests.add", { name: `new${round}` });
    for (const change of [
      `UPDATE tasks SET state_seq = state_seq + 1 WHERE n % 7 = ${round}`,
      `DELETE FROM tasks WHERE n % 11 = ${round} AND n BETWEEN 2 AND ${PAST + 1}`,
      `UPDATE tokens SET hash = '0' || hash WHERE name = 'a'`,
      `DELETE FROM tokens WHERE name = 'b'`,
    ])
      await node.sql(provider.aid, change);
    await node.evict(provider.aid);
  }
  expect(pages.length).toBeGreaterThan(3);
  expect(tablesIn(pages)).toEqual(quiet);
  expect(await keptAside(provider.aid)).toEqual([]);
});

test("calls made during a backup copy no task and no record aside, and an abandoned one is dropped", async () => {
  const { provider, peer } = await large();
  const { next: cursor } = await provider.run("backup.identity", {});
  await Array.fromAsync(backUpNode(custodianOf(node)));
  for (const round of [1, 2, 3]) await peer.call("work", { round });
  expect(await node.sql(provider.aid, "SELECT n FROM _was_owner_tasks")).toEqual([]);
  expect((await provider.run("backup.identity", { cursor })).next).toBeDefined();

  await node.sql(
    provider.aid,
    "UPDATE _notes SET value = json_set(value, '$.expiresAt', 1) WHERE key GLOB 'snap*'",
  );
  await node.evict(provider.aid);
  await expect(provider.run("backup.identity", { cursor })).rejects.toThrow("lapsed");
  expect(await keptAside(provider.aid)).toEqual([]);
});

test("the admin key without the node secret reads and writes nothing", async () => {
  const { aid } = await node.identity("tenant");
  const before = await rowsOf(node, aid);
  const [proof, object] = ["0".repeat(64), { kind: "identity", name: aid } as const];
  const attempts = [
    node.admin.run("backup.read", { proof, object }),
    node.admin.run("backup.read", { proof, object: THE_HUB }),
    node.admin.run("identity.adopt", { proof, aid, name: "mine" }),
    node.admin.run("restore.load", { proof, object, backup: "b", version: 1, index: 0, page: "" }),
  ];
  await Promise.all(attempts.map((attempt) => expect(attempt).rejects.toThrow("needs the node secret")));
  expect(await rowsOf(node, aid)).toEqual(before);
});

test("every table is one that a backup finds, and no object seals under the node secret itself", () => {
  for (const journal of globSync("migrations/*/meta/_journal.json", { cwd: ROOT })) {
    using db = new DatabaseSync(":memory:");
    for (const file of globSync(join(ROOT, journal, "../../*.sql")).sort())
      db.exec(readFileSync(file, "utf8"));
    const missed = db.prepare(`
      SELECT name FROM sqlite_master AS t WHERE type = 'table' AND name <> 'sqlite_sequence'
      AND (name GLOB '_*' OR sql LIKE 'CREATE VIRTUAL%' OR NOT EXISTS (SELECT 1 FROM pragma_table_info(t.name) WHERE pk))`);
    expect(missed.all(), journal).toEqual([]);
  }
  const features = globSync("durable-objects/**/*.ts", { cwd: ROOT }).filter(
    (file) => !file.includes("runtime/"),
  );
  const outsideTables = /POSTERN_NODE_SECRET|storage\.(put|kv)\b/;
  expect(features.filter((file) => outsideTables.test(readFileSync(join(ROOT, file), "utf8")))).toEqual([]);
});
