import { expect, test, vi } from "vitest";
import { FAULTS } from "./platform/weather.ts";
import { simulator } from "./simulate.ts";

/** Every tenth seed has each fault at its most frequent. */
const STORM = 10;

// A run is all computation, so a busy machine stretches it many times over.
vi.setConfig({ testTimeout: 300_000 });

const simulate = await simulator();

test("every promise is kept through every kind of fault, and the seed replays exactly", async () => {
  const outcome = await simulate(STORM);
  expect(outcome.findings).toEqual([]);
  expect(new Set(outcome.faults)).toEqual(new Set(FAULTS));
  expect(await simulate(STORM)).toEqual(outcome);
});

/** What each bug leaves out of the bundle, and what the checker should say of it. */
const PLANTED = [
  // A call with an unknown outcome is tried again.
  { cut: /!\w+\?\.idempotent \|\| /, finding: /^Twice: .* ran/ },
  // An alarm that has rung is not set for the next deadline.
  { cut: /if \(typeof next\w* === "number"\) this\.#store\.afterCommit.*/, finding: /^Alarms: .* no alarm/ },
];

test("the checker finds planted bugs", async () => {
  const withBugs = await simulator((bundle) =>
    PLANTED.reduce((code, { cut }) => {
      expect(cut.test(code), `The bundle no longer holds ${cut}`).toBe(true);
      return code.replace(cut, "");
    }, bundle),
  );
  const { findings } = await withBugs(STORM);
  for (const { finding } of PLANTED) expect(findings).toContainEqual(expect.stringMatching(finding));
});
