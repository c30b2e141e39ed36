import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { SeatState } from "../../src/protocol/job.ts";

export * from "../runtime/schema.ts";

/** A row for each agent that has ever taken a seat, since each gets one turn. */
export const seats = sqliteTable(
  "seats",
  {
    worker: text().primaryKey(),
    url: text(),
    /** Which of the job's seats, and so which hold. Null once it has been given back. */
    slot: integer(),
    state: text().$type<SeatState>().notNull(),
    /** Null once it has ended. */
    dueAt: integer("due_at"),
    submissions: integer().notNull(),
    submissionId: text("submission_id"),
    /** The latest result and notes, sealed. */
    words: text(),
  },
  (table) => [index("seats_by_slot").on(table.slot)],
);
