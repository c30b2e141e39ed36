import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { type BackupPage, type Contents, type Custodian, restoreObjects } from "../../src/client/backup.ts";
import { asOperator, identityClient } from "../../src/client/index.ts";
import { custodyProof } from "../../src/protocol/backup.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";

export const PASSPHRASE = { POSTERN_PASSPHRASE: "correct horse battery" };

export const custodianOf = ({ admin, variables }: TestNode): Custodian => ({
  ...admin,
  proof: custodyProof(String(variables.POSTERN_NODE_SECRET), String(variables.POSTERN_ADMIN_KEY)),
});

/** The same identity, on another node. */
export const on = <Who extends Pick<TestIdentity, "aid" | "ownerKey">>({ origin }: TestNode, who: Who) => ({
  ...who,
  ...identityClient(origin, who.aid, asOperator(who.aid, who.ownerKey)),
  url: `${origin}/agents/${who.aid}/`,
});

export function sourceOf(pages: BackupPage[]) {
  const contents: Contents = pages
    .filter((_, at) => !pages[at + 1]?.index)
    .map(({ page: _, ...head }) => head);
  return { backup: randomId(), taken_at: new Date().toISOString(), contents, pages };
}

/** A new node under another secret, with the ledger id of `original` and what the pages hold. */
export async function restoredFrom(pages: BackupPage[], ledger: string, entry?: string): Promise<TestNode> {
  const node = await TestNode.start({ POSTERN_LEDGER_ID: ledger }, { entry });
  await restoreObjects(custodianOf(node), sourceOf(pages));
  return node;
}

/** Every row of every object of a stopped node, read from its files, by class, object and table. */
export function rowsOnDisk({ stateDir }: TestNode): Map<string, unknown[]> {
  const rows = new Map<string, unknown[]>();
  const files = readdirSync(stateDir, { recursive: true, encoding: "utf8" });
  for (const file of files.filter((name) => /postern-\w+Object\/[0-9a-f]{64}\.sqlite$/.test(name))) {
    using db = new DatabaseSync(join(stateDir, file));
    const tables = db
      .prepare("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*'")
      .all();
    for (const { name } of tables) rows.set(`${file} ${name}`, db.prepare(`SELECT * FROM "${name}"`).all());
  }
  return rows;
}
