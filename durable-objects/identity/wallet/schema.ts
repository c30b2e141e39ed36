import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { TransferStatus } from "../../../src/operations/wallet.ts";

/** Payments that were made elsewhere. The buyer and the seller each keep a row. */
export const transfers = sqliteTable(
  "transfers",
  {
    n: integer().primaryKey(),
    id: text().notNull().unique(),
    side: text().$type<"buyer" | "seller">().notNull(),
    peer: text().notNull(),
    /** Where the seller is, unless it is on this node. */
    url: text(),
    status: text().$type<TransferStatus>().notNull(),
    /** The reference, blinded, for as long as this transfer has the use of it. */
    claim: text(),
    /** The terms and the reference, sealed. */
    sealed: text().notNull(),
    createdAt: integer("created_at").notNull(),
  },
  (table) => [
    uniqueIndex("transfers_by_claim").on(table.side, table.claim).where(sql`claim IS NOT NULL`),
    index("transfers_by_status").on(table.status),
  ],
);
