import { setTimeout } from "node:timers/promises";
import { DAY_MS } from "../../src/protocol/time.ts";
import { TestNode } from "../../test/support/node.ts";
import { callsPerSecond } from "./load.ts";
import { echoProvider } from "./our-node.ts";

const CALLS = 2000;

/** Rows written for each signed call, until its content has been deleted again. */
export async function rowsPerCall(echoUrl: string): Promise<number> {
  const node = await TestNode.start({}, { entry: "scripts/bench/metered.worker.ts", inspectable: false });
  const meter = async (path: string) => Number(await (await fetch(`${node.origin}/meter/${path}`)).json());
  try {
    const { provider, target } = await echoProvider(node, echoUrl);
    const before = await meter("rows");
    await callsPerSecond({ ...target, connections: 8, calls: CALLS });
    for (let skip = 8 * DAY_MS; (await meter(`skip?aid=${provider.aid}&ms=${skip}`)) > 0; skip = 0)
      await setTimeout(100);
    return ((await meter("rows")) - before) / CALLS;
  } finally {
    await node.stop();
  }
}
