/**
 * What the runtime keeps about an object, as opposed to in it. Its table is in no migration and no backup,
 * like every table whose name starts with an underscore.
 */
export class Notes {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  install(): void {
    this.#sql.exec("CREATE TABLE IF NOT EXISTS _notes (key text PRIMARY KEY, value text) WITHOUT ROWID");
  }

  /** False for an object that has never been written to. */
  exist(): boolean {
    return this.#sql.exec("SELECT 1 FROM sqlite_master WHERE name = '_notes'").toArray().length > 0;
  }

  read<Value>(key: string): Value | undefined {
    const [row] = this.#sql.exec<{ value: string }>("SELECT value FROM _notes WHERE key = ?", key).toArray();
    return row && JSON.parse(row.value);
  }

  write(key: string, value: unknown): void {
    this.#sql.exec("INSERT OR REPLACE INTO _notes VALUES (?, ?)", key, JSON.stringify(value));
  }

  delete(key: string): void {
    this.#sql.exec("DELETE FROM _notes WHERE key = ?", key);
  }
}
