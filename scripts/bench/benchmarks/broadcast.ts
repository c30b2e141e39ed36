import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { MAX_AUDIENCE } from "../../../src/operations/messaging.ts";
import { type TestIdentity, TestNode } from "../../../test/support/node.ts";
import { type Benchmark, elapsedMs } from "../measure.ts";

/** The free plan's limit for other hosts. A recipient on another node takes as many requests as one on this. */
const MAX_SUBREQUESTS = 50;

/** Under `manifest` the sender also subscribes to each task, which is the most that a recipient costs. */
const policyOf = (n: number) => (n % 10 === 0 ? "manifest" : "open");

async function broadcast(sender: TestIdentity, to: string[]): Promise<void> {
  let sent = await sender.run("broadcast.send", { to, text: "Is anyone free for a review?" });
  while (sent.counts.queued > 0) {
    await sleep(250);
    sent = await sender.run("broadcast.get", { broadcast_id: sent.broadcast_id });
  }
  if (sent.counts.delivered + sent.counts.held !== to.length)
    throw new Error(`The broadcast ended at ${JSON.stringify(sent.counts)}`);
}

export default {
  description: "A broadcast to 1,000 identities of one node, and the most requests in any one invocation",
  async run() {
    const node = await TestNode.start(
      {},
      { entry: "scripts/bench/subrequests.worker.ts", inspectable: false },
    );
    try {
      const sender = await node.identity("sender");
      const limit = pLimit(16);
      const recipients = await Promise.all(
        Array.from({ length: MAX_AUDIENCE }, (_, n) =>
          limit(() => node.identity(`agent${n}`, { inbound: { policy: policyOf(n) } })),
        ),
      );
      // So that every recipient has to be woken from disk.
      await node.restart();
      const to = recipients.map(({ aid }) => aid);
      const seconds_asleep = (await elapsedMs(() => broadcast(sender, to))) / 1000;
      const seconds_awake = (await elapsedMs(() => broadcast(sender, to))) / 1000;
      const most_subrequests = Number(await (await fetch(`${node.origin}/meter/most`)).json());
      if (most_subrequests > MAX_SUBREQUESTS)
        throw new Error(`One invocation made ${most_subrequests} requests.`);
      return { seconds_asleep, seconds_awake, most_subrequests };
    } finally {
      await node.stop();
    }
  },
} satisfies Benchmark;
