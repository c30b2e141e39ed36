import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { VendorDetails } from "../../src/protocol/anp/formats.ts";
import type { VendorStatus } from "../../src/protocol/anp/negotiation.ts";

export const vendors = sqliteTable("vendors", {
  n: integer().primaryKey(),
  id: text().notNull().unique(),
  /** Base64url has four spellings of one key, and a revoked key must not return under another. */
  fingerprint: text().notNull().unique(),
  publicKey: text("public_key").notNull(),
  details: text({ mode: "json" }).$type<VendorDetails>().notNull(),
  status: text().$type<VendorStatus>().notNull(),
  /** The network that it registered from, blinded. */
  countedAs: text("counted_as").notNull(),
  registeredAt: integer("registered_at").notNull(),
});
