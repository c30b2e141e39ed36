import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { anonymous } from "../../../src/client/index.ts";
import { startLocalNode } from "../../../src/local/local-node.ts";
import { bundleWorker } from "../../../src/local/worker-bundle.ts";
import { KIB } from "../../../src/protocol/bytes.ts";
import { TestNode } from "../../../test/support/node.ts";
import { callsPerSecond, type Load } from "../load.ts";
import { type Benchmark, type Figures, median, takeTurns } from "../measure.ts";
import { echoProvider } from "../our-node.ts";
import { startProcess } from "../processes.ts";
import { rowsPerCall } from "../rows.ts";

/** Many short rounds, and ratios within each, since a shared machine's speed changes from second to second. */
const ROUNDS = 21;

type Shape = Pick<Load, "connections" | "calls" | "textBytes">;

/** By the suffix of their figures. */
const SHAPES: Record<string, Shape> = {
  "": { connections: 32, calls: 1000 },
  _1_connection: { connections: 1, calls: 200 },
  _32_kib: { connections: 32, calls: 200, textBytes: 32 * KIB },
};

async function startWorker(entry: string, echoUrl: string, scratch: string) {
  const root = join(import.meta.dirname, "../peers");
  const script = await bundleWorker(root, entry);
  const stateDir = join(scratch, entry);
  return startLocalNode({ root, script, stateDir, port: 0, variables: { ECHO_URL: echoUrl } });
}

export default {
  description: "capability calls a second, beside the official SDK with a durable store",
  async run() {
    const scratch = mkdtempSync(join(tmpdir(), "postern-bench-"));
    const echo = await startProcess("echo.ts");
    const node = await TestNode.start({}, { inspectable: false });
    const sqlite = await startProcess("sdk-sqlite.ts", echo.url, join(scratch, "tasks.db"));
    const object = await startWorker("sdk-object.worker.ts", echo.url, scratch);
    const bare = await startWorker("bare.worker.ts", echo.url, scratch);
    try {
      const { target } = await echoProvider(node, echo.url);
      const compare = (rounds: number, shape: Shape) =>
        takeTurns(rounds, {
          postern: () => callsPerSecond({ ...target, ...shape }),
          sqlite: () => callsPerSecond({ url: sqlite.url, credentials: anonymous, ...shape }),
          object: () => callsPerSecond({ url: `${object.origin}/`, credentials: anonymous, ...shape }),
          bare: () => callsPerSecond({ url: `${bare.origin}/`, credentials: anonymous, ...shape }),
        });
      await compare(5, { connections: 32, calls: 1000 });

      const figures: Figures = {};
      for (const [suffix, shape] of Object.entries(SHAPES)) {
        const rounds = await compare(ROUNDS, shape);
        const report = (name: string, of: (rates: (typeof rounds)[number]) => number) => {
          figures[name + suffix] = median(rounds.map(of));
        };
        report("postern", ({ postern }) => postern);
        report("sdk_sqlite", ({ sqlite }) => sqlite);
        report("sdk_object", ({ object }) => object);
        report("over_sdk_sqlite", ({ postern, sqlite }) => postern / sqlite);
        report("over_sdk_object", ({ postern, object }) => postern / object);
        report("bare_over_sdk_sqlite", ({ bare, sqlite }) => bare / sqlite);
        report("bare_over_sdk_object", ({ bare, object }) => bare / object);
      }
      return { ...figures, rows_per_call: await rowsPerCall(echo.url) };
    } finally {
      await Promise.all([echo.stop(), node.stop(), sqlite.stop(), object.stop(), bare.stop()]);
      rmSync(scratch, { recursive: true });
    }
  },
} satisfies Benchmark;
