import { integer, sqliteTable } from "drizzle-orm/sqlite-core";

/** The inbox: the messages that have not been acknowledged, in the order in which they came in. */
export const unread = sqliteTable("unread", {
  seq: integer().primaryKey({ autoIncrement: true }),
  task: integer().notNull().unique(),
});
