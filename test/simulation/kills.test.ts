import { expect, test } from "vitest";
import { killRounds } from "./kills.ts";

test("every promise is kept when workerd is killed under load", { timeout: 300_000 }, async () => {
  const { findings, tasks } = await killRounds(2);
  expect(findings).toEqual([]);
  expect(tasks).toBeGreaterThan(40);
});
