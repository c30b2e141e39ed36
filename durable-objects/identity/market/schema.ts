import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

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

/** The subnets that have a row for the identity, and so must hear of its new keys and address. */
export const memberships = sqliteTable(
  "memberships",
  {
    subnet: text().notNull(),
    /** Empty for this node. */
    origin: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.origin, table.subnet] })],
);
