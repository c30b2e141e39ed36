import type { Alarm } from "../alarm.ts";
import type { Env } from "../env.ts";
import type { Migrations, Store } from "../store.ts";
import type { Notes } from "./notes.ts";

/** An object as storage, whatever its kind: all that backing it up, restoring it and re-wrapping it need. */
export interface Keeping {
  env: Env;
  sql: SqlStorage;
  store: Store;
  alarm: Alarm;
  notes: Notes;
  migrations: Migrations;
}
