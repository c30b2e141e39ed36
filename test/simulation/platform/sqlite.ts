import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import type { Network } from "./network.ts";

export type Row = Record<string, unknown>;

const bindable = (value: unknown) =>
  (value instanceof ArrayBuffer ? new Uint8Array(value) : (value ?? null)) as SQLInputValue;

/** A database in memory, which outlives the objects that use it. */
export class Sqlite {
  readonly #db = new DatabaseSync(":memory:");
  readonly #statements = new Map<string, StatementSync>();

  rows(query: string, values: unknown[] = [], asArrays = false): Row[] {
    const statement = this.#statements.get(query) ?? this.#db.prepare(query);
    this.#statements.set(query, statement);
    statement.setReturnArrays(asArrays);
    return statement.all(...values.map(bindable));
  }

  atomically<Value>(work: () => Value): Value {
    this.rows("SAVEPOINT work");
    try {
      return work();
    } catch (error) {
      this.rows("ROLLBACK TO work");
      throw error;
    } finally {
      this.rows("RELEASE work");
    }
  }

  close(): void {
    this.#db.close();
  }
}

/** The part of D1 that the directory uses, a network hop away. */
export function d1(db: Sqlite, network: Network) {
  const ask = <Value>(work: () => Value) => network.carry(async () => db.atomically(work));
  const prepare = (query: string, values: unknown[] = []) => {
    const execute = () => ({
      results: db.rows(query, values),
      meta: { ...db.rows("SELECT changes() AS changes")[0] },
    });
    return {
      execute,
      bind: (...bound: unknown[]) => prepare(query, bound),
      all: () => ask(execute),
      async first(column?: string) {
        const [row] = (await ask(execute)).results;
        return (column ? row?.[column] : row) ?? null;
      },
    };
  };
  return {
    prepare,
    batch: (statements: { execute(): unknown }[]) => ask(() => statements.map(({ execute }) => execute())),
  };
}
