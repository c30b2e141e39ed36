import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { AdmissionState } from "../../src/protocol/subnet.ts";

export * from "../runtime/schema.ts";

/** One row for an agent, whether it is a member, has asked, is invited or is on the allowlist. */
export const admissions = sqliteTable(
  "admissions",
  {
    aid: text().primaryKey(),
    state: text().$type<AdmissionState>().notNull(),
    allowed: integer({ mode: "boolean" }).notNull(),
    note: text(),
    url: text(),
    since: integer().notNull(),
  },
  (table) => [index("admissions_by_state").on(table.state)],
);

export type AdmissionRow = typeof admissions.$inferSelect;
