import { setTimeout } from "node:timers/promises";
import { Agent, stateOf, type Task } from "../../../src/client/index.ts";
import { TestNode } from "../../../test/support/node.ts";
import { SKILL } from "../load.ts";
import { type Benchmark, elapsedMs, interleaved } from "../measure.ts";
import { echoProvider } from "../our-node.ts";
import { startProcess } from "../processes.ts";

const ROUNDS = 500;
const COUNTED = 100;

function requireVerified({ metadata }: Task): void {
  if (metadata?.["anet.receipt_verified"] !== "verified" || metadata["anet.effect_status"] !== "OK")
    throw new Error(`The call did not end well: ${JSON.stringify(metadata)}`);
}

async function withNetwork<Value>(
  entry: string | undefined,
  echoUrl: string,
  use: (network: Awaited<ReturnType<typeof join>>) => Promise<Value>,
) {
  const start = () => TestNode.start({}, { entry, inspectable: false });
  const [here, there] = await Promise.all([start(), start()]);
  try {
    return await use(await join(here, there, echoUrl));
  } finally {
    await Promise.all([here.stop(), there.stop()]);
  }
}

async function join(here: TestNode, there: TestNode, echoUrl: string) {
  const { provider, target } = await echoProvider(there, echoUrl);
  const requester = await here.identity("requester");
  await provider.run("peers.set", { aid: requester.aid, list: "allow" });
  const args = { text: "hello" };
  const { id } = await requester.run("task.delegate", { to: provider.url, text: "Ask me." });
  return {
    nodes: { requester: here, provider: there },
    direct: () => new Agent(provider.url, target.credentials).call(SKILL, args),
    call: async () =>
      requireVerified(await requester.run("task.delegate", { to: provider.url, capability: SKILL, args })),
    /** A question reaches the requester, and its answer the provider. */
    async turn() {
      const asked = await provider.run("task.message", {
        id,
        text: "And?",
        state: "input-required",
        history: 1,
      });
      const heard = await requester.run("task.wait", { id, history: 1 });
      if (stateOf(heard) !== "input-required") throw new Error("The question did not arrive.");
      await requester.run("task.message", { id, text: "More.", history: 1 });
      await provider.run("task.wait", {
        id,
        history: 1,
        after_seq: Number(asked.metadata?.["anet.state_seq"]),
      });
    },
  };
}

/** Rows that the node writes each time, alarms included. */
async function rowsFor(node: TestNode, work: () => Promise<unknown>): Promise<number> {
  const meter = async () => {
    await setTimeout(100);
    return Number(await (await fetch(`${node.origin}/meter/rows`)).json());
  };
  const before = await meter();
  for (let count = 0; count < COUNTED; count++) await work();
  return ((await meter()) - before) / COUNTED;
}

export default {
  description: "a call and a text turn from one node to another, beside a direct call to the second",
  async run() {
    const echo = await startProcess("echo.ts");
    try {
      const times = await withNetwork(undefined, echo.url, async ({ direct, call, turn }) => ({
        ...(await interleaved(ROUNDS, { direct: () => elapsedMs(direct), call: () => elapsedMs(call) })),
        ...(await interleaved(COUNTED, { turn: () => elapsedMs(turn) })),
      }));
      const rows = await withNetwork(
        "scripts/bench/metered.worker.ts",
        echo.url,
        async ({ nodes, call, turn }) => ({
          requester_rows_per_call: await rowsFor(nodes.requester, call),
          requester_rows_per_turn: await rowsFor(nodes.requester, turn),
          provider_rows_per_turn: await rowsFor(nodes.provider, turn),
        }),
      );
      return {
        cross_node_median_ms: times.call,
        direct_median_ms: times.direct,
        cross_node_over_direct: times.call / times.direct,
        turn_median_ms: times.turn,
        ...rows,
      };
    } finally {
      await echo.stop();
    }
  },
} satisfies Benchmark;
