import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests start real processes, which take their time on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
