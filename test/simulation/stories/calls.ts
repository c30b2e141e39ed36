import { PRICE, type Workload } from "../workload.ts";
import type { Order } from "../world.ts";
import { CANNOT_PAY, ENDED, type Story } from "./story.ts";

function newOrder(load: Workload): Order {
  const { random, beatMs } = load.world;
  const status = random.pick([200, 200, 200, 200, 400, 500]);
  return { note: load.newId(), status, takesMs: random.below(beatMs) };
}

export const calling =
  (capability: string, times = 1): Story =>
  async (load, from, to) => {
    const { random, beatMs } = load.world;
    for (let time = 0; time < times; time++) {
      const args = newOrder(load);
      const request = { to: to.url, capability, args, message_id: args.note, wait_ms: 0 };
      const { id } = await from.run("task.delegate", request);
      load.acknowledged.sent.push({ id, from: from.aid, to: to.aid });
      if (!random.chance(0.15)) continue;
      await load.world.sleep(random.below(random.pick([50, beatMs])));
      await load.unless(ENDED, from.run("task.cancel", { id, wait_ms: 0 }));
    }
  };

/** An agent on the other node is asked first, and the directory has the one on this node to follow it. */
export const invoke: Story = async (load, from, _to, others) => {
  const { random } = load.world;
  const { url } = random.pick(others.filter(({ node }) => node !== from.node));
  const args = { ...newOrder(load), busyAtFirst: random.chance(0.5) };
  const request = { to: url, slot: load.slot, args, max_credits: PRICE, message_id: args.note, wait_ms: 0 };
  const attempt = await load.unless([...CANNOT_PAY, "unknown_agent"], from.run("invoke.run", request));
  if (attempt) load.acknowledged.invocations.push({ from: from.aid, task: attempt.id, note: args.note });
};
