// The tables that every object has.
import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Values of which an object has one. */
export const settings = sqliteTable("settings", {
  key: text().primaryKey(),
  value: text({ mode: "json" }).notNull(),
});

export const nonces = sqliteTable("nonces", {
  key: text().primaryKey(),
  expiresAt: integer("expires_at").notNull(),
});

/** Outgoing work and deadlines. Only the first job of a lane has a due time. */
export const jobs = sqliteTable(
  "jobs",
  {
    id: integer().primaryKey(),
    lane: text().notNull(),
    kind: text().notNull(),
    dueAt: integer("due_at"),
    attempts: integer().notNull(),
    payload: text({ mode: "json" }).notNull(),
  },
  (table) => [
    index("jobs_by_lane").on(table.lane),
    index("jobs_by_due_time").on(table.dueAt).where(sql`due_at IS NOT NULL`),
  ],
);
