import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Pool } from "../../../src/protocol/files.ts";
import { bytes } from "../../runtime/statements.ts";

export const files = sqliteTable(
  "files",
  {
    n: integer().primaryKey({ autoIncrement: true }),
    id: text().notNull().unique(),
    /** What finds the file again, blinded: an upload's content and name, or a copy's source. */
    fingerprint: text().notNull(),
    pool: text().$type<Pool>().notNull(),
    state: text().$type<"reserved" | "filling" | "stored">().notNull(),
    /** Until it is stored, the most that it may take. */
    size: integer().notNull(),
    expiresAt: integer("expires_at").notNull(),
    /** Its name, type and hash, and its link's secret. */
    sealed: bytes().notNull(),
  },
  (table) => [index("files_by_fingerprint").on(table.fingerprint)],
);

/** A chunk's id is made of its file's number and its own, so that it needs no index and costs one row. */
export const fileChunks = sqliteTable("file_chunks", {
  id: integer().primaryKey(),
  sealed: bytes().notNull(),
});

/** Which tasks name which files, for retention. */
export const fileUses = sqliteTable(
  "file_uses",
  { task: integer().notNull(), file: integer().notNull() },
  (table) => [primaryKey({ columns: [table.task, table.file] }), index("file_uses_by_file").on(table.file)],
);
