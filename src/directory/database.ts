// The D1 database. `wrangler deploy` applies no migrations, so the Worker installs the schema itself.
import migrations from "../../migrations/directory/migrations.ts";

export interface DirectoryEnv {
  DIRECTORY: D1Database;
}

const APPLIED = "CREATE TABLE IF NOT EXISTS applied (migration INTEGER PRIMARY KEY)";

let installed = false;

/** Each migration is recorded first, so that of two Workers that install at once, one batch fails whole. */
const installing = (db: D1Database, from: number): D1PreparedStatement[] =>
  migrations
    .slice(from)
    .flatMap((migration, index) => [
      db.prepare("INSERT INTO applied VALUES (?)").bind(from + index),
      ...migration.split(/(?<=;)\s*\n\s*\n/).map((statement) => db.prepare(statement)),
    ]);

async function countApplied(db: D1Database): Promise<number> {
  const [, applied] = await db.batch([db.prepare(APPLIED), db.prepare("SELECT 1 FROM applied")]);
  return applied?.results.length ?? 0;
}

async function install(db: D1Database): Promise<void> {
  const pending = installing(db, await countApplied(db));
  try {
    if (pending.length > 0) await db.batch(pending);
  } catch (error) {
    if ((await countApplied(db)) < migrations.length) throw error;
  }
}

/** The one way to the index. */
export async function inDirectory<Value>(
  { DIRECTORY: db }: DirectoryEnv,
  work: (db: D1Database) => Promise<Value>,
): Promise<Value> {
  if (!installed) await install(db);
  installed = true;
  try {
    return await work(db);
  } catch (error) {
    // The database may have been emptied or replaced.
    if (String(error).includes("no such table")) installed = false;
    throw error;
  }
}

/** Leaves an empty index, whatever state it was in. */
export async function emptyDirectory({ DIRECTORY: db }: DirectoryEnv): Promise<void> {
  const created = [APPLIED, ...migrations]
    .join("\n")
    .matchAll(/CREATE (?:VIRTUAL )?TABLE (?:IF NOT EXISTS )?(\w+)/g);
  const drops = [...created].map(([, table]) => db.prepare(`DROP TABLE IF EXISTS ${table}`));
  await db.batch([...drops, db.prepare(APPLIED), ...installing(db, 0)]);
}
