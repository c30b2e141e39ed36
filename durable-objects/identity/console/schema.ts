import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { DoctorFinding } from "../../../src/operations/console.ts";

/** A row is a link until it is opened, and then a session under another secret. */
export const consoleSessions = sqliteTable("console_sessions", {
  hash: text().primaryKey(),
  id: text().notNull(),
  opened: integer({ mode: "boolean" }).notNull(),
  /** The key that asked for it. Replacing that key ends the session. */
  ownerKey: text("owner_key").notNull(),
  minutes: integer().notNull(),
  createdAt: integer("created_at").notNull(),
  expiresAt: integer("expires_at").notNull(),
  findings: text({ mode: "json" }).$type<DoctorFinding[]>().notNull(),
});
