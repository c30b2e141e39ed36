// A stopped node as text: a dump of each of its databases, and what it answered before it stopped.
import { existsSync, globSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { Client } from "../../src/client/client.ts";
import { asAdmin, asOperator, identityClient, nodeClient } from "../../src/client/index.ts";
import type { OperationName } from "../../src/operations/index.ts";
import { sha256 } from "../../src/protocol/crypto.ts";
import { ROOT } from "../support/node.ts";

export const FIXTURES = join(import.meta.dirname, "formats");

/** Links that are stored must not name a port, which changes with each run. */
export const PUBLIC_ORIGIN = "https://node.example";

export interface Read {
  as: "admin" | "seller" | "buyer";
  operation: OperationName;
  input: object;
}

/** Its keys were made for it, and guard nothing. */
export interface Fixture {
  stored_at: number;
  migrations: Record<string, string[]>;
  variables: Record<string, string>;
  admin_key: string;
  seller: { aid: string; ownerKey: string };
  buyer: { aid: string; ownerKey: string };
  vendor: { id: string; key: string };
  ids: Record<"open" | "paid" | "job" | "session" | "file", string>;
  secrets: Record<"agent" | "guest" | "invite", string>;
  reads: (Read & { answer: unknown })[];
}

export function clientsOf(origin: string, fixture: Pick<Fixture, "admin_key" | "seller" | "buyer">) {
  const operator = ({ aid, ownerKey }: Fixture["seller"]) =>
    identityClient(origin, aid, asOperator(aid, ownerKey));
  const clients = {
    admin: nodeClient(origin, asAdmin(fixture.admin_key)),
    seller: operator(fixture.seller),
    buyer: operator(fixture.buyer),
  };
  const read = ({ as, operation, input }: Read): Promise<unknown> =>
    (clients[as] as Client<OperationName>).run(operation, input as never);
  return { ...clients, read };
}

/** Each store's migrations, by digest. Drizzle knows one by its time, so that is part of it. */
export function currentMigrations(): Fixture["migrations"] {
  const cwd = join(ROOT, "migrations");
  const stores: Fixture["migrations"] = {};
  for (const file of globSync("*/*.sql", { cwd }).sort()) {
    const store = dirname(file);
    const earlier = stores[store] ?? [];
    const journal = join(cwd, store, "meta/_journal.json");
    const when =
      existsSync(journal) && JSON.parse(readFileSync(journal, "utf8")).entries[earlier.length].when;
    stores[store] = [...earlier, sha256(`${when}\n${readFileSync(join(cwd, file), "utf8")}`).slice(0, 16)];
  }
  return stores;
}

const HEADING = "-- database ";

/** What the runtime keeps for itself is left out: it makes that again, and the objects set their alarms again. */
function dumpOf(path: string): string[] {
  using db = new DatabaseSync(path);
  const texts = (query: string) => db.prepare(query).all().flatMap(Object.values);
  const ours = "name NOT GLOB '_cf_*' AND name NOT GLOB 'sqlite_*'";
  const shadows = "SELECT name FROM pragma_table_list WHERE type = 'shadow'";
  const schema = texts(`SELECT sql || ';' FROM sqlite_master WHERE ${ours} AND name NOT IN (${shadows})`);
  const tables = `SELECT name FROM pragma_table_list WHERE type IN ('table', 'shadow') AND ${ours} ORDER BY name`;
  const rows = texts(tables).flatMap((table) => {
    const values = texts(`SELECT 'quote("' || name || '")' FROM pragma_table_info('${table}')`).join(
      " || ',' || ",
    );
    // A full-text table's own tables have rows from the start.
    const verb = texts(shadows).includes(table) ? "REPLACE" : "INSERT";
    return texts(`SELECT '${verb} INTO "${table}" VALUES(' || ${values} || ');' FROM "${table}"`);
  });
  return [...schema, ...rows];
}

export const dumpState = (stateDir: string): string =>
  globSync("**/*.sqlite", { cwd: stateDir })
    .filter((file) => /[0-9a-f]{64}\.sqlite$/.test(file))
    .sort()
    .map((file) => [HEADING + file, ...dumpOf(join(stateDir, file)), ""].join("\n"))
    .join("");

export function loadState(stateDir: string, dump: string): void {
  for (const section of dump.split(new RegExp(`^${HEADING}`, "m")).slice(1)) {
    const end = section.indexOf("\n");
    const path = join(stateDir, section.slice(0, end));
    mkdirSync(dirname(path), { recursive: true });
    using db = new DatabaseSync(path, { defensive: false });
    db.exec(`BEGIN; ${section.slice(end)} COMMIT;`);
  }
}
