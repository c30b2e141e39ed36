import { defineConfig } from "vitest/config";

/** Sets an environment variable that Miniflare reads only as it loads. */
const ISOLATED = ["test/node/outcomes.test.ts"];

/** These start the binary dozens of times, flood or kill nodes, or need the npm registry: `npm run test:slow`. */
const SLOW = [
  "test/{install,client-types}.test.ts",
  "test/inputs/{answers,operations,routes}.test.ts",
  "test/*/{cli,commands,surfaces}.test.ts",
  "test/backup/{lost-laptop,moving}.test.ts",
  "test/cli/deploy.test.ts",
  "test/docs/{walkthrough,examples}.test.ts",
  "test/mcp/install.test.ts",
  "test/simulation/kills.test.ts",
];

export default defineConfig({
  test: {
    // Tests start real processes, which take their time on a busy machine.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
    // Much of a test's time is spent waiting on another process.
    maxWorkers: 4,
    projects: [
      {
        extends: true,
        // Files share their worker's modules, so each worker loads Miniflare and bundles the node once.
        test: {
          name: "shared",
          include: ["test/**/*.test.ts"],
          exclude: [...ISOLATED, ...SLOW],
          isolate: false,
        },
      },
      { extends: true, test: { name: "isolated", include: ISOLATED } },
      { extends: true, test: { name: "slow", include: SLOW, isolate: false } },
    ],
  },
});
