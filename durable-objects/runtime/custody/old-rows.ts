// A table as it was when a snapshot began, while it goes on changing. Triggers copy a row aside before its
// first change. Rows past the table's last key at that moment are no part of the snapshot, so the appends
// that make up a call copy nothing.
import { type Cell, fromCell, listed, namesInSchema, quoted, type Table, toCell } from "./tables.ts";

export interface MarkedTable extends Table {
  /** Its last key, as SQL literals. */
  last: string;
}

const ROWS_AT_ONCE = 1000;

const prefixOf = (reader: string): string => `_was_${reader}_`;

/** Undefined for an empty table. */
export function markTable(sql: SqlStorage, table: Table): MarkedTable | undefined {
  const key = table.key.map(quoted);
  const [row] = sql
    .exec<{ last: string }>(
      `SELECT ${key.map((column) => `quote(${column})`).join(" || ', ' || ")} AS last
       FROM ${quoted(table.name)} ORDER BY ${key.map((column) => `${column} DESC`).join(", ")} LIMIT 1`,
    )
    .toArray();
  return row && { ...table, last: row.last };
}

const isSetAside = (aside: string, { key }: Table, row: string): string =>
  `EXISTS (SELECT 1 FROM ${aside} was WHERE (${listed(key, "was.")}) = (${listed(key, `${row}.`)}))`;

export function keepOldRows(sql: SqlStorage, reader: string, table: MarkedTable): void {
  const { name, columns, types, key, last } = table;
  const aside = quoted(prefixOf(reader) + name);
  const declared = columns.map((column, index) => `${quoted(column)} ${types[index]}`);
  sql.exec(`CREATE TABLE ${aside} (_existed, ${declared}, PRIMARY KEY (${listed(key)})) WITHOUT ROWID`);

  const setAside = (row: "OLD" | "NEW", kept: string[]) => `
    INSERT INTO ${aside} (_existed, ${listed(kept)}) SELECT ${row === "OLD"}, ${listed(kept, `${row}.`)}
    WHERE (${listed(key, `${row}.`)}) <= (${last}) AND NOT ${isSetAside(aside, table, row)};`;
  const [oldRow, newKey] = [setAside("OLD", columns), setAside("NEW", key)];
  for (const [event, body] of Object.entries({ INSERT: newKey, UPDATE: oldRow + newKey, DELETE: oldRow })) {
    const trigger = quoted(`${prefixOf(reader)}${name}_on_${event}`);
    sql.exec(`CREATE TRIGGER ${trigger} AFTER ${event} ON ${quoted(name)} BEGIN ${body} END`);
  }
}

export function dropOldRows(sql: SqlStorage, reader: string): void {
  for (const type of ["trigger", "table"]) {
    for (const name of namesInSchema(sql, "type = ? AND name GLOB ?", type, `${prefixOf(reader)}*`))
      sql.exec(`DROP ${type} ${quoted(name)}`);
  }
}

export interface RowRange {
  table: MarkedTable;
  /** The key of the last row read. */
  after?: Cell[];
  /** Whose old rows to show; absent while nothing can have changed. */
  reader?: string;
}

/** In the order of the key, which comes first in each row. */
function select(sql: SqlStorage, { table, after, reader }: RowRange, what: string, limit: number) {
  const key = listed(table.key);
  const bound = after?.map(fromCell) ?? [];
  const unread = after ? `(${key}) > (${after.map((_, index) => `?${index + 1}`)})` : "true";
  let query = `SELECT ${key}, ${what} FROM ${quoted(table.name)} live WHERE ${unread} AND (${key}) <= (${table.last})`;
  if (reader) {
    const aside = quoted(prefixOf(reader) + table.name);
    query += ` AND NOT ${isSetAside(aside, table, "live")}
      UNION ALL SELECT ${key}, ${what} FROM ${aside} WHERE _existed AND ${unread}`;
  }
  const order = table.key.map((_, index) => index + 1);
  return [...sql.exec(`${query} ORDER BY ${order} LIMIT ?${bound.length + 1}`, ...bound, limit).raw()];
}

/** The next rows that fit in `room` bytes. Sizes are read first, since a cursor must be read to its end. */
export function readRows(sql: SqlStorage, range: RowRange, room: number, atLeast: number) {
  const { columns, types, key } = range.table;
  // SQLite knows a blob's length without reading it, but counts a text's in characters.
  const size = columns
    .map((column, index) =>
      /blob/i.test(String(types[index])) ? quoted(column) : `CAST(${quoted(column)} AS blob)`,
    )
    .map((value) => `ifnull(length(${value}), 0)`)
    .join(" + ");
  const sizes = select(sql, range, size, ROWS_AT_ONCE).map((row) => Number(row.at(-1)));
  let [count, bytes] = [0, 0];
  for (const next of sizes) {
    if (bytes + next > room && count >= atLeast) break;
    bytes += next;
    count += 1;
  }
  const rows = select(sql, range, listed(columns), count).map((row) => row.map(toCell));
  return {
    rows: rows.map((row) => row.slice(key.length)),
    after: rows.at(-1)?.slice(0, key.length) ?? range.after,
    bytes,
    isFull: count < sizes.length,
    isLast: count === sizes.length && count < ROWS_AT_ONCE,
  };
}
