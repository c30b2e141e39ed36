import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { HoldRequest, Terms } from "../../../src/protocol/authorization.ts";
import type { Tariff, Usage } from "../../../src/protocol/wallet.ts";

export const payees = sqliteTable("payees", {
  aid: text().primaryKey(),
  listedAt: integer("listed_at").notNull(),
});

/** The other nodes on which the identity has credits, whose ledgers must hear of its rotations. */
export const ledgers = sqliteTable("ledgers", { origin: text().primaryKey() });

/** What the provider notes of a priced task. */
export interface Sale {
  quote: Terms;
  /** Set from before the ledger is asked, and kept unless it refuses: such a task cannot be cancelled. */
  hold?: HoldRequest;
}

/** What the requester notes of a task that was quoted. The first quote stands, whatever follows it. */
export interface Purchase {
  quote: Terms;
  /** The hold of the latest authorization, and how many payments had failed before it. */
  signed?: { id: string; failuresBefore: number };
}

/** What the provider notes of a metered task: the prices at its start, and the usage reported so far. */
export interface Meter {
  tariff: Tariff;
  usage?: Usage;
}
