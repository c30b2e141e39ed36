import { and, asc, desc, gte, lt, type SQL, sql } from "drizzle-orm";
import { signCheckpoint } from "../../src/protocol/checkpoint.ts";
import { type EvidenceRecord, EXPORT_FORMAT } from "../../src/protocol/evidence.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { recordIdOf } from "./chain.ts";
import type { IdentityHandlers } from "./context.ts";
import { evidenceName } from "./peer-book.ts";
import { evidence } from "./schema.ts";

const LINES_PER_PAGE = 5000;

/** No index serves the filters, so one request reads at most this many records and says where it stopped. */
const SCAN_LIMIT = 50_000;

const field = (path: string): SQL => sql`json_extract(${evidence.line}, ${path})`;

export const auditHandlers = {
  "audit.list": ({ store, chain }, { type, peer, since, before = chain.size, limit, scan = SCAN_LIMIT }) => {
    const from = Math.max(0, Math.min(before, chain.size) - Math.min(scan, SCAN_LIMIT));
    const matches = and(
      gte(evidence.seq, from),
      lt(evidence.seq, before),
      type ? sql`instr(${field("$.type")} || '.', ${`${type.replace(/\.$/, "")}.`}) = 1` : undefined,
      peer ? sql`${field("$.data.peer")} = ${evidenceName(peer)}` : undefined,
      since ? sql`${field("$.at")} >= ${isoTime(Date.parse(since))}` : undefined,
    );
    const rows = store.db
      .select()
      .from(evidence)
      .where(matches)
      .orderBy(desc(evidence.seq))
      .limit(limit + 1)
      .all();
    const records = rows
      .slice(0, limit)
      .reverse()
      .map(({ line, roots }) => ({ id: recordIdOf(roots), ...(JSON.parse(line) as EvidenceRecord) }));
    const next = rows.length > limit ? records[0]?.seq : from || undefined;
    return { records, length: chain.size, head_id: chain.lastId, next };
  },

  "audit.head": ({ self, chain }) => {
    const { aid, signer, history } = self.get();
    const checkpoint = signCheckpoint(aid, signer, chain.head());
    return {
      manifest: { format: EXPORT_FORMAT, aid, length: chain.size, head_id: chain.lastId, checkpoint },
      keys: history.encoded,
    };
  },

  "audit.lines": ({ store }, { from, until }) => {
    const wanted = and(gte(evidence.seq, from), lt(evidence.seq, Math.min(until, from + LINES_PER_PAGE)));
    const rows = store.db
      .select({ line: evidence.line })
      .from(evidence)
      .where(wanted)
      .orderBy(asc(evidence.seq))
      .all();
    return { lines: rows.map(({ line }) => `${line}\n`).join(""), next: from + rows.length };
  },
} satisfies IdentityHandlers;
