// Reading an object out, a page at a time, as it was at the first page. The object serves throughout.
import type { Cursor, SnapshotPage } from "../../../src/protocol/backup.ts";
import { KIB } from "../../../src/protocol/bytes.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { MINUTE_MS } from "../../../src/protocol/time.ts";
import type { Keeping } from "./keeping.ts";
import { objectKey } from "./object-key.ts";
import { dropOldRows, keepOldRows, type MarkedTable, markTable, readRows } from "./old-rows.ts";
import { type Batch, type Cell, describeTable, namesInSchema, packPage, tableNames } from "./tables.ts";

/** Each has a snapshot of its own, so that neither can spoil the other's backup. */
const READERS = ["admin", "owner"] as const;
type Reader = (typeof READERS)[number];

/** A page must fit in a request when it is restored. */
const PAGE_BYTES = 768 * KIB;

/** A snapshot that nobody has read for this long is dropped. */
const IDLE_MS = 10 * MINUTE_MS;

interface Snapshot {
  id: string;
  version: number;
  tables: MarkedTable[];
  expiresAt: number;
}

const noteOf = (reader: Reader): string => `snapshot:${reader}`;

/** The format of an object's rows: the date of its last migration. */
const versionOf = ({ migrations }: Pick<Keeping, "migrations">): number =>
  migrations.journal.entries.at(-1)?.when ?? 0;

/** Ids that were given out and deleted must not be given out again. */
function sequences(sql: SqlStorage): Batch[] {
  return namesInSchema(sql, "name = 'sqlite_sequence'").map((table) => ({
    table,
    columns: ["name", "seq"],
    rows: [...sql.exec("SELECT name, seq FROM sqlite_sequence").raw()] as Cell[][],
  }));
}

function fillPage(sql: SqlStorage, tables: MarkedTable[], from: Cursor, reader?: Reader) {
  const batches: Batch[] = [];
  let [next, room] = [from, PAGE_BYTES];
  for (let table = tables[next.table]; table; table = tables[next.table]) {
    const read = readRows(sql, { table, after: next.after, reader }, room, batches.length === 0 ? 1 : 0);
    if (read.rows.length > 0) batches.push({ table: table.name, columns: table.columns, rows: read.rows });
    room -= read.bytes;
    next = read.isLast ? { snapshot: next.snapshot, table: next.table + 1 } : { ...next, after: read.after };
    if (read.isFull) return { batches, next };
  }
  return { batches, next: undefined };
}

/** Every method runs inside a commit. */
export class Snapshots {
  readonly #keeping: Keeping;

  constructor(keeping: Keeping) {
    this.#keeping = keeping;
  }

  page(reader: Reader, cursor: Cursor | undefined): SnapshotPage {
    return cursor ? this.#laterPage(reader, cursor) : this.#firstPage(reader);
  }

  /** Drops those that were abandoned, or that a migration is about to outdate, and keeps watch over the rest. */
  sweep(): void {
    const { notes, store, alarm } = this.#keeping;
    for (const reader of READERS) {
      const snapshot = notes.read<Snapshot>(noteOf(reader));
      if (!snapshot) continue;
      if (snapshot.expiresAt <= store.now() || snapshot.version !== versionOf(this.#keeping))
        this.#end(reader);
      else alarm.armBy(snapshot.expiresAt);
    }
  }

  endAll(): void {
    for (const reader of READERS) this.#end(reader);
  }

  /** An object that fits in one page needs nothing kept. */
  #firstPage(reader: Reader): SnapshotPage {
    const { sql, notes, env } = this.#keeping;
    const [id, version] = [randomId(), versionOf(this.#keeping)];
    this.#end(reader);
    const tables = tableNames(sql).flatMap((name) => markTable(sql, describeTable(sql, name)) ?? []);
    const { batches, next } = fillPage(sql, tables, { snapshot: id, table: 0 });
    if (next) {
      for (const table of tables.slice(next.table)) keepOldRows(sql, reader, table);
      this.#keep(reader, { id, version, tables });
    }
    return {
      version,
      next,
      page: packPage({ key: objectKey(notes, env), batches: [...sequences(sql), ...batches] }),
    };
  }

  #laterPage(reader: Reader, cursor: Cursor): SnapshotPage {
    const { sql, notes } = this.#keeping;
    const snapshot = notes.read<Snapshot>(noteOf(reader));
    if (snapshot?.id !== cursor.snapshot)
      throw new Refusal(
        "conflict",
        "The snapshot lapsed, or another backup or an upgrade ended it. Start again.",
      );
    const { batches, next } = fillPage(sql, snapshot.tables, cursor, reader);
    if (next) this.#keep(reader, snapshot);
    else this.#end(reader);
    return { version: snapshot.version, next, page: packPage({ batches }) };
  }

  #keep(reader: Reader, snapshot: Omit<Snapshot, "expiresAt">): void {
    const { notes, store, alarm } = this.#keeping;
    const expiresAt = store.now() + IDLE_MS;
    notes.write(noteOf(reader), { ...snapshot, expiresAt });
    store.afterCommit(() => alarm.armBy(expiresAt));
  }

  #end(reader: Reader): void {
    dropOldRows(this.#keeping.sql, reader);
    this.#keeping.notes.delete(noteOf(reader));
  }
}
