import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export * from "../runtime/schema.ts";

export const identities = sqliteTable("identities", {
  aid: text().primaryKey(),
  name: text().notNull(),
  createdAt: integer("created_at").notNull(),
});
