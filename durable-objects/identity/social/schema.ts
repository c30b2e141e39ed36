import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";

export const follows = sqliteTable(
  "follows",
  {
    n: integer().primaryKey(),
    /** What the other agent is to this identity. */
    side: text().$type<"followed" | "follower">().notNull(),
    aid: text().notNull(),
    /** Null for an agent on this node, or one that gave no address. */
    url: text(),
    since: integer().notNull(),
  },
  (table) => [
    uniqueIndex("follows_by_aid").on(table.side, table.aid),
    index("follows_by_side").on(table.side),
  ],
);

/** Reviews of this identity's work. They are public, so they are not sealed. */
export const reviews = sqliteTable("reviews", {
  n: integer().primaryKey(),
  task: text().notNull().unique(),
  signed: text().notNull(),
});
