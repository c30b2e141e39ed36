import assert from "node:assert/strict";
import { type TestIdentity, TestNode } from "../../../test/support/node.ts";
import { callsPerSecond } from "../load.ts";
import { type Benchmark, elapsedMs, interleaved } from "../measure.ts";
import { echoProvider } from "../our-node.ts";
import { providerWithPast } from "../past-calls.ts";
import { startProcess } from "../processes.ts";

/** Each call leaves two. */
const RECORDS = 1_000_000;
const ROUNDS = 9;
const SHAPE = { connections: 32, calls: 2000 };

const storedBytes = async ({ run }: TestIdentity) => (await run("identity.usage", {})).storage_bytes;

export default {
  description: "calls a second with 1,000,000 evidence records and their tasks stored, over a new identity's",
  async run() {
    const echo = await startProcess("echo.ts");
    const node = await TestNode.start();
    try {
      const { provider, target } = await providerWithPast(node, echo.url, RECORDS / 2);
      assert((await provider.run("audit.head", {})).manifest.length >= RECORDS);
      await node.evict(provider.aid);
      const wakingMs = await elapsedMs(() => callsPerSecond({ ...target, connections: 1, calls: 1 }));
      const compare = (rounds: number) =>
        interleaved(rounds, {
          empty: async () => callsPerSecond({ ...(await echoProvider(node, echo.url)).target, ...SHAPE }),
          full: () => callsPerSecond({ ...target, ...SHAPE }),
        });
      await compare(2);
      const before = await storedBytes(provider);
      const rates = await compare(ROUNDS);
      return {
        ...rates,
        full_over_empty: rates.full / rates.empty,
        first_call_after_waking_ms: wakingMs,
        stored_bytes_per_call: ((await storedBytes(provider)) - before) / (ROUNDS * SHAPE.calls),
        new_identity_bytes: await storedBytes(await node.identity("new")),
      };
    } finally {
      await Promise.all([echo.stop(), node.stop()]);
    }
  },
} satisfies Benchmark;
