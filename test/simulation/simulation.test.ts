import { expect, test, vi } from "vitest";
import { HOUR_MS } from "../../src/protocol/time.ts";
import { checkAlarms } from "./checker/alarms.ts";
import { CLAUSES } from "./checker/clauses.ts";
import { FORGERIES } from "./checker/forgeries.ts";
import { Sqlite } from "./platform/sqlite.ts";
import { FAULTS } from "./platform/weather.ts";
import { type Outcome, simulator } from "./simulate.ts";

/** Every tenth seed has each fault at its most frequent. */
const STORM = 10;

// A run is all computation, so a busy machine stretches it many times over.
vi.setConfig({ testTimeout: 300_000 });

const simulate = await simulator();

const outcomes: Promise<Outcome>[] = [];
const outcomeOf = (seed: number) => (outcomes[seed] ??= simulate(seed));

test("every promise is kept through every kind of fault", async () => {
  const outcome = await outcomeOf(STORM);
  expect(outcome.findings).toEqual([]);
  expect(new Set(outcome.faults)).toEqual(new Set(FAULTS));
});

test("a seed replays exactly", async () => {
  const first = await outcomeOf(STORM + 1);
  expect(await simulate(STORM + 1)).toEqual(first);
});

test.each(Object.keys(CLAUSES) as (keyof typeof CLAUSES)[])("the checker can find %s", async (name) => {
  // Not every run has what a forgery needs, such as a fee that was earned.
  for (let seed = STORM; seed < 2 * STORM; seed++) {
    const run = structuredClone((await outcomeOf(seed)).observed) ?? expect.unreachable();
    expect(CLAUSES[name](run)).toEqual([]);
    FORGERIES[name](run);
    if (CLAUSES[name](run).length > 0) return;
  }
  expect.unreachable("No forged run broke the clause.");
});

test.each([
  ["and no tables", undefined, 0],
  ["work with no deadline", "('lane', 'sync', NULL)", undefined],
  ["an alarm, and no deadline", "", HOUR_MS],
  ["no alarm for it", "('lane', 'sync', 0)", undefined],
  ["no alarm for it", "('lane', 'sync', 0)", HOUR_MS],
  ["never rang", "('lane', 'sync', 0)", -HOUR_MS],
])("the checker of alarms can find: %s", (finding, job, alarm) => {
  const db = new Sqlite();
  if (job !== undefined) db.rows("CREATE TABLE jobs (lane, kind, due_at)");
  if (job) db.rows(`INSERT INTO jobs VALUES ${job}`);
  const findings = checkAlarms([{ name: "object", alarm, rows: (query) => db.rows(query) }], 0);
  expect(findings).toEqual([expect.stringContaining(finding)]);
});

/** What each bug leaves out of the bundle, and what the checker should say of it. */
const PLANTED = [
  // A call with an unknown outcome is tried again: both the planning of a retry and its start check.
  {
    cut: /!\w+\?\.idempotent \|\| | && capabilityOf\w*\(\w+, \w+\)\?\.idempotent/g,
    finding: /^Twice: a call/,
  },
  // An alarm that has rung is not set for the next deadline.
  { cut: /if \(typeof next\w* === "number"\) this\.#store\.afterCommit.*/, finding: /^Alarms: .* no alarm/ },
];

test("the checker finds planted bugs", async () => {
  const withBugs = await simulator((bundle) =>
    PLANTED.reduce((code, { cut }) => {
      expect(cut.test(code), `The bundle no longer holds ${cut}`).toBe(true);
      return code.replace(cut, "");
    }, `console.error("A fault of its own");${bundle}`),
  );
  const { findings } = await withBugs(STORM);
  expect(findings).toContain("Logged: A fault of its own");
  for (const { finding } of PLANTED) expect(findings).toContainEqual(expect.stringMatching(finding));
});
