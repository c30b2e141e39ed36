// An object's tables as SQLite describes them, so that no feature can leave one out of a backup.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as z from "zod";
import { MIB, toBytes, toText } from "../../../src/protocol/bytes.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { validate } from "../../../src/protocol/validate.ts";

export interface Table {
  name: string;
  columns: string[];
  types: string[];
  /** The columns of its primary key. */
  key: string[];
}

export const quoted = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const listed = (columns: string[], of = ""): string =>
  columns.map((column) => of + quoted(column)).join(", ");

export const namesInSchema = (sql: SqlStorage, condition: string, ...values: string[]): string[] =>
  sql
    .exec<{ name: string }>(`SELECT name FROM sqlite_master WHERE ${condition} ORDER BY name`, ...values)
    .toArray()
    .map(({ name }) => name);

export const tableNames = (sql: SqlStorage): string[] =>
  namesInSchema(sql, "type = 'table' AND name NOT GLOB '_*' AND name NOT GLOB 'sqlite_*'");

export function describeTable(sql: SqlStorage, name: string): Table {
  const columns = sql
    .exec<{ name: string; type: string; pk: number }>(`PRAGMA table_info(${quoted(name)})`)
    .toArray();
  const key = columns.filter(({ pk }) => pk > 0).sort((one, other) => one.pk - other.pk);
  return {
    name,
    columns: columns.map((column) => column.name),
    types: columns.map((column) => column.type),
    key: key.map((column) => column.name),
  };
}

/** A blob is its base64 in a list. */
export type Cell = string | number | null | [string];

export const toCell = (value: SqlStorageValue): Cell =>
  value instanceof ArrayBuffer ? [toText(new Uint8Array(value), "base64")] : value;

export const fromCell = (cell: Cell) => (Array.isArray(cell) ? toBytes(cell[0], "base64") : cell);

const isCell = (value: unknown): boolean =>
  Array.isArray(value)
    ? typeof value[0] === "string"
    : value === null || typeof value === "string" || typeof value === "number";

const row = z.custom<Cell[]>((cells) => Array.isArray(cells) && cells.every(isCell));

const batch = z
  .object({ table: z.string(), columns: z.array(z.string()), rows: z.array(row) })
  .refine(({ columns, rows }) => rows.every((cells) => cells.length === columns.length));
export type Batch = z.infer<typeof batch>;

/** Only an object reads or writes one. To everything in between it is an opaque string. */
const pageFormat = z.object({
  /** The object's key, on its first page. */
  key: z.string().optional(),
  batches: z.array(batch),
});
export type Page = z.infer<typeof pageFormat>;

export const packPage = (page: Page): string =>
  toText(deflateRawSync(JSON.stringify(page), { level: 1 }), "base64");

export function unpackPage(packed: string): Page {
  try {
    const text = toText(inflateRawSync(toBytes(packed, "base64"), { maxOutputLength: 16 * MIB }));
    return validate(pageFormat, JSON.parse(text));
  } catch {
    throw new Refusal("bad_request", "That is not a page of a backup.");
  }
}
