// The Worker as a later version would be: its identities have one more migration.
import migrations from "../../migrations/identity/migrations.js";

const [first] = migrations.journal.entries;
if (first) migrations.journal.entries.push({ ...first, idx: 1, when: first.when + 1, tag: "0001_later" });
Object.assign(migrations.migrations, {
  m0001: "ALTER TABLE tokens ADD COLUMN later text;--> statement-breakpoint\nUPDATE tokens SET later = name;",
});

export * from "../../src/worker.ts";
export { default } from "../../src/worker.ts";
