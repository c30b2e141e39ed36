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

const PLANTED = [
  {
    bug: "a call with an unknown outcome is tried again",
    right: /!\w+\?\.idempotent \|\| /,
    finding: /^Twice: .* ran/,
  },
  {
    bug: "an alarm that has rung is not set for the next deadline",
    right: /if \(typeof next\w* === "number"\) this\.#store\.afterCommit.*/,
    finding: /^Alarms: .* no alarm/,
  },
];

test.each(PLANTED)("the checker finds a planted bug: $bug", async ({ right, finding }) => {
  const withBug = await simulator((code) => {
    expect(right.test(code), `The bundle no longer holds ${right}`).toBe(true);
    return code.replace(right, "");
  });
  expect((await withBug(STORM)).findings).toContainEqual(expect.stringMatching(finding));
});
