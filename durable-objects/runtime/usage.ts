import type { Usage } from "../../src/operations/usage.ts";
import type { Store } from "./store.ts";

export const usageOf = (store: Store, backlog = { outbox: 0, stuck: 0 }): Usage => ({
  storage_bytes: store.size(),
  rows_written_today: store.meter.today(),
  ...backlog,
});
