import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Negotiation } from "../../../src/operations/anp.ts";
import { bytes } from "../../runtime/statements.ts";

export const mandates = sqliteTable("mandates", {
  name: text().primaryKey(),
  /** Null once it is disabled. */
  handleHash: text("handle_hash"),
  /** The mandate and its handle. */
  sealed: bytes().notNull(),
});

/** Where each live session stood when its Vendor object last said. The events stay there. */
export const negotiations = sqliteTable("negotiations", {
  n: integer().primaryKey(),
  id: text().notNull().unique(),
  latest: text({ mode: "json" }).$type<Negotiation>().notNull(),
});

export const heldMoves = sqliteTable("held_moves", {
  n: integer().primaryKey(),
  id: text().notNull().unique(),
  sealed: bytes().notNull(),
});
