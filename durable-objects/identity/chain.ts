import { eq, max, sql } from "drizzle-orm";
import { type EvidenceRecord, FIRST_PREV, type RecordType, recordLine } from "../../src/protocol/evidence.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import {
  Frontier,
  leafHash,
  type Subtree,
  subtreesCovering,
  type TreeHead,
} from "../../src/protocol/merkle.ts";
import { isoTime, MINUTE_MS } from "../../src/protocol/time.ts";
import { placeholders } from "../runtime/statements.ts";
import { Cached, type Store } from "../runtime/store.ts";
import { evidence } from "./schema.ts";

const HEX_DIGEST_LENGTH = 64;

export const REFUSED_SUMMARY = "anet.delegation.refused_summary";

export const recordIdOf = (roots: string): string => roots.slice(0, HEX_DIGEST_LENGTH);

/** The identity's evidence. An append is one immutable row. */
export class Chain {
  readonly #store: Store;
  readonly #insert;
  readonly #roots;
  readonly #record;
  readonly #tip: Cached<{ tree: Frontier; lastId: string }>;
  #refusals: { since: number; reasons: Record<string, number> } | undefined;
  #summarizedAt = 0;

  constructor(store: Store) {
    const { db } = store;
    this.#store = store;
    this.#insert = db.insert(evidence).values(placeholders(evidence)).prepare();
    const numbered = eq(evidence.seq, sql.placeholder("seq"));
    this.#roots = db.select({ roots: evidence.roots }).from(evidence).where(numbered).prepare();
    this.#record = db.select().from(evidence).where(numbered).prepare();
    this.#tip = new Cached(store, () => {
      const size =
        (db
          .select({ seq: max(evidence.seq) })
          .from(evidence)
          .get()?.seq ?? -1) + 1;
      const tree = new Frontier(
        size,
        subtreesCovering(0, size).map((subtree) => this.rootOf(subtree)),
      );
      return { tree, lastId: size === 0 ? FIRST_PREV : this.rootOf({ last: size - 1, height: 0 }) };
    });
  }

  get size(): number {
    return this.#tip.get().tree.size;
  }

  get lastId(): string {
    return this.#tip.get().lastId;
  }

  head(): TreeHead {
    return this.#tip.get().tree.head();
  }

  rootOf({ last, height }: Subtree): string {
    const roots = this.#roots.get({ seq: last })?.roots;
    if (!roots) throw new Error(`Evidence record ${last} is missing.`);
    return recordIdOf(roots.slice(height * HEX_DIGEST_LENGTH));
  }

  record(seq: number): { id: string; data: JsonObject } {
    const row = this.#record.get({ seq });
    if (!row) throw new Error(`Evidence record ${seq} is missing.`);
    return { id: recordIdOf(row.roots), data: (JSON.parse(row.line) as EvidenceRecord).data };
  }

  /** Returns the record's id. `data` must hold no content, service URL or secret. */
  append(type: RecordType, data: JsonObject): string {
    this.#summarizeRefusals();
    return this.#write(type, data);
  }

  /** Counted in memory, so that a stranger cannot make the identity write. */
  countRefusal(reason: string): void {
    this.#refusals ??= { since: this.#store.now(), reasons: {} };
    this.#refusals.reasons[reason] = (this.#refusals.reasons[reason] ?? 0) + 1;
  }

  /** By reason, those that no summary holds yet. */
  get recentRefusals(): Record<string, number> {
    return this.#refusals?.reasons ?? {};
  }

  #summarizeRefusals(): void {
    const refusals = this.#refusals;
    const now = this.#store.now();
    if (!refusals || now < this.#summarizedAt + MINUTE_MS) return;
    this.#write(REFUSED_SUMMARY, {
      since: isoTime(refusals.since),
      reasons: refusals.reasons,
    });
    this.#refusals = undefined;
    this.#summarizedAt = now;
    this.#store.onRollback(() => {
      this.#refusals = refusals;
    });
  }

  #write(type: RecordType, data: JsonObject): string {
    const tip = this.#tip.edit();
    const seq = tip.tree.size;
    const line = recordLine(seq, tip.lastId, type, this.#store.now(), data);
    tip.lastId = leafHash(line);
    this.#insert.run({ seq, line, roots: tip.tree.append(tip.lastId).join("") });
    return tip.lastId;
  }
}
