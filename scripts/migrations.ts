// Generates each store's next migration from its schema. `--reset` starts over, for unreleased schemas only.
import { execFileSync } from "node:child_process";
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";

/** Drizzle cannot declare WITHOUT ROWID, which saves a table keyed by text one row for each write. */
const withoutRowIds = (statements: string): string =>
  statements.replace(/^(CREATE TABLE [^;]*\));/gm, (statement, table: string) =>
    table.includes("integer PRIMARY KEY") ? statement : `${table} WITHOUT ROWID;`,
  );

const schemas = globSync("durable-objects/*/schema.ts").filter((schema) =>
  existsSync(join(dirname(schema), "object.ts")),
);

for (const schema of schemas) {
  const out = join("migrations", basename(dirname(schema)));
  if (process.argv.includes("--reset")) rmSync(out, { recursive: true, force: true });
  const earlier = globSync(`${out}/*.sql`);
  const options = { dialect: "sqlite", driver: "durable-sqlite", name: "schema", schema, out };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  execFileSync("drizzle-kit", ["generate", ...flags], { stdio: "inherit" });
  for (const file of globSync(`${out}/*.sql`).filter((path) => !earlier.includes(path))) {
    writeFileSync(file, withoutRowIds(readFileSync(file, "utf8")));
  }
}
