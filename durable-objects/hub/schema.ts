import { integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { ObjectRef } from "../../src/protocol/backup.ts";

export * from "../runtime/schema.ts";
export * from "./vendor-schema.ts";

export const identities = sqliteTable("identities", {
  aid: text().primaryKey(),
  name: text().notNull(),
  createdAt: integer("created_at").notNull(),
  /** A removed identity keeps its row: founding it again would start a second evidence chain. */
  status: text().$type<"active" | "suspended" | "removed">().notNull().default("active"),
  /** The id of the invite that it joined with. */
  invite: text(),
});

/** Every object that has been founded, since the platform cannot list them. */
export const objects = sqliteTable(
  "objects",
  {
    n: integer().primaryKey({ autoIncrement: true }),
    kind: text().$type<ObjectRef["kind"]>().notNull(),
    name: text().notNull(),
  },
  (table) => [uniqueIndex("objects_by_name").on(table.kind, table.name)],
);

export const invites = sqliteTable("invites", {
  /** Of the code. Its first digits are the invite's id. */
  hash: text().primaryKey(),
  note: text(),
  usesLeft: integer("uses_left").notNull(),
  expiresAt: integer("expires_at").notNull(),
});

/** How far the reading of a hub's feed has come. */
export interface Progress {
  cursor: number;
  epoch?: string;
  /** When the feed was last read from its start. */
  startedAt: number;
  /** Pages read since the end of the feed was last reached, and whether they added or removed cards. */
  pages: number;
  changed: boolean;
  cards: number;
  skipped: number;
  skippedBecause?: string;
  pulledAt?: number;
  /** When it was followed here from its former origin. */
  movedAt?: number;
  failures: number;
  error?: string;
}

/** The other nodes, and single agents, whose cards the directory pulls. */
export const hubs = sqliteTable("hubs", {
  url: text().primaryKey(),
  kind: text().$type<"node" | "agent">().notNull(),
  /** Raised by each of the admin's changes, so that a pull from before it is not taken for one after. */
  round: integer().notNull(),
  /** Its cards are being dropped. */
  removed: integer({ mode: "boolean" }).notNull(),
  dueAt: integer("due_at").notNull(),
  progress: text({ mode: "json" }).$type<Progress>().notNull(),
});

export const officials = sqliteTable("officials", { id: text().primaryKey() });
