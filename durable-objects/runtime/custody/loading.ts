// Filling an object from a backup, in the schema that it had then. Later migrations run when it opens.
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Migrations } from "../store.ts";
import type { Keeping } from "./keeping.ts";
import { saveObjectKey } from "./object-key.ts";
import { fromCell, listed, type Page, quoted, tableNames } from "./tables.ts";

export const LOADING = "loading";

/** The object serves nothing while it has this note. */
export interface Loading {
  backup: string;
  pages: number;
}

export function migrationsThrough({ journal, migrations }: Migrations, version: number): Migrations {
  const count = journal.entries.findIndex(({ when }) => when === version) + 1;
  if (count === 0)
    throw new Refusal(
      "unsupported_version",
      "The backup is from a later version of Postern. Upgrade the node first.",
    );
  return { migrations, journal: { entries: journal.entries.slice(0, count) } };
}

/** In a commit. */
export function startLoading({ sql, notes }: Keeping, backup: string): void {
  for (const name of [...tableNames(sql), "__drizzle_migrations"])
    sql.exec(`DROP TABLE IF EXISTS ${quoted(name)}`);
  notes.write(LOADING, { backup, pages: 0 } satisfies Loading);
}

export function checkLoaded({ notes }: Keeping, expected: Loading): void {
  const loading = notes.read<Loading>(LOADING);
  if (loading?.backup !== expected.backup || loading.pages !== expected.pages)
    throw new Refusal(
      "conflict",
      "A page of the backup was missed, or another restore is running. Start again.",
    );
}

/** In a commit. */
export function loadPage(keeping: Keeping, { backup, pages }: Loading, { key, batches }: Page): void {
  const { sql, notes, env } = keeping;
  checkLoaded(keeping, { backup, pages });
  if (key) saveObjectKey(notes, env, key);
  for (const { table, columns, rows } of batches) {
    const insert = `INSERT INTO ${quoted(table)} (${listed(columns)}) VALUES (${columns.map(() => "?")})`;
    try {
      for (const row of rows) sql.exec(insert, ...row.map(fromCell));
    } catch (error) {
      if (!/SQLITE_(ERROR|CONSTRAINT|MISMATCH)/.test(String(error))) throw error;
      throw new Refusal("bad_request", "The page's rows do not fit the tables of the format that it names.");
    }
  }
  notes.write(LOADING, { backup, pages: pages + 1 } satisfies Loading);
}
