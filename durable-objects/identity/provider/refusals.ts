// Refusals write nothing of their own, so they are counted from the evidence's summaries and from memory.
import { and, eq, gte, like, sql } from "drizzle-orm";
import { isoTime } from "../../../src/protocol/time.ts";
import { REFUSED_SUMMARY } from "../chain.ts";
import type { IdentityHandlers } from "../context.ts";
import { evidence } from "../schema.ts";

const RECORDS_READ = 5000;

const field = (path: string) => sql<string>`${evidence.line} ->> ${path}`;

export const refusalHandlers = {
  "inbound.refusals": ({ store: { db }, chain }, input) => {
    const asked = isoTime(Date.parse(input.since));
    const first = chain.size - RECORDS_READ;
    const unread = db
      .select({ at: field("$.at") })
      .from(evidence)
      .where(eq(evidence.seq, first - 1))
      .get();
    // A canonical line ends with its type.
    const isSummary = like(evidence.line, `%"${REFUSED_SUMMARY}"}`);
    const summaries = db
      .select({ reasons: field("$.data.reasons") })
      .from(evidence)
      .where(and(gte(evidence.seq, first), isSummary, gte(field("$.at"), asked)))
      .all();
    const reasons = { ...chain.recentRefusals };
    for (const summary of summaries) {
      for (const [reason, count] of Object.entries<number>(JSON.parse(summary.reasons)))
        reasons[reason] = (reasons[reason] ?? 0) + count;
    }
    return { since: unread && unread.at > asked ? unread.at : asked, reasons };
  },
} satisfies IdentityHandlers;
