import { sql } from "drizzle-orm";
import { check, index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { ENTRY_KINDS } from "../../src/operations/ledger.ts";

export * from "../runtime/schema.ts";

export const accounts = sqliteTable(
  "accounts",
  {
    id: text().primaryKey(),
    balance: integer().notNull(),
    held: integer().notNull(),
    /** The longest key history seen, once there has been a rotation. */
    keys: text(),
  },
  () => [check("never_overdrawn", sql`balance >= 0 AND held >= 0`)],
);

/** A hold that was released before it arrived has no payer, and an amount of 0. */
export const holds = sqliteTable("holds", {
  id: text().primaryKey(),
  purpose: text().notNull(),
  state: text().$type<"held" | "captured" | "released">().notNull(),
  payer: text(),
  payee: text(),
  amount: integer().notNull(),
});

/** Every movement, never changed. The accounts are sums of these. */
export const journal = sqliteTable(
  "journal",
  {
    seq: integer().primaryKey(),
    at: integer().notNull(),
    kind: text().$type<(typeof ENTRY_KINDS)[number]>().notNull(),
    payer: text(),
    payee: text(),
    amount: integer().notNull(),
    ref: text().notNull(),
    purpose: text(),
  },
  (table) => [
    check("whole_credits", sql`typeof(amount) = 'integer' AND amount > 0`),
    index("journal_by_payer").on(table.payer).where(sql`payer IS NOT NULL`),
    index("journal_by_payee").on(table.payee).where(sql`payee IS NOT NULL`),
    uniqueIndex("grants_by_ref").on(table.ref).where(sql`kind = 'grant'`),
  ],
);
