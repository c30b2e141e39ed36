import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** What the identity has founded on its node, and the jobs whose seats it has asked for. */
export const engagements = sqliteTable("engagements", {
  n: integer().primaryKey(),
  id: text().notNull().unique(),
  role: text().$type<"creator" | "owner" | "worker">().notNull(),
  /** The job's node, unless it is this one. */
  origin: text(),
  /** A worker's: the one task that its seat lets in. */
  task: text(),
  /** A result that was submitted before that task arrived, sealed. */
  early: text(),
});

export type Engagement = typeof engagements.$inferSelect;
