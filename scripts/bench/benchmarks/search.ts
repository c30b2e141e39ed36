import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { nodeClient, type Request } from "../../../src/client/index.ts";
import { config } from "../../../src/protocol/config.ts";
import { HOUR_MS } from "../../../src/protocol/time.ts";
import { cardSigner, MockHub } from "../../../test/directory/mock-hub.ts";
import { TestNode } from "../../../test/support/node.ts";
import { serving } from "../../../test/support/service.ts";
import { type Benchmark, elapsedMs, growth } from "../measure.ts";

const [FEW, MANY] = [1000, 100_000];

/** Every other query fills a page at both sizes. */
const SHORT_PAGES: Record<string, number> = { words_that_never_meet: 0, one_card: 1 };

const QUERIES: Record<string, Request<"directory.find">> = {
  everyone: {},
  word_on_every_card: { text: "agent" },
  two_words: { text: "topic3 field5", limit: 10 },
  words_that_never_meet: { text: "topic3 topic4" },
  one_card: { text: "worker777" },
  skill: { skill: "skill.7" },
  tag_online: { tag: "tag1", status: "online" },
};

function offerCards(hub: MockHub, count: number): void {
  for (let n = 0; n < count; n++) {
    const agent = cardSigner("");
    const { capabilities } = config.parse(serving(`skill.${n % 40}`, "https://service.example.com/")).modules
      .service;
    const description = `An agent for topic${n % 10} in field${n % 7}.`;
    const profile = { name: `worker${n}`, description, tags: [`tag${n % 3}`] };
    hub.offer(agent.aid, agent.cardAt(hub.url, { profile, capabilities }), n % 11 ? 0 : Date.now() + HOUR_MS);
  }
}

/** Fills the index the way that a real one fills. Resolves to the time that the pull took. */
async function fill(node: TestNode, count: number): Promise<number> {
  const hub = await MockHub.start();
  try {
    offerCards(hub, count);
    return await elapsedMs(async () => {
      let state = await node.admin.run("hubs.add", { url: hub.url });
      while (state.pulling) {
        await sleep(250);
        [state = state] = (await node.admin.run("hubs.list", {})).hubs;
      }
      if (state.cards !== count) throw new Error(`The pull ended at ${JSON.stringify(state)}`);
    });
  } finally {
    await hub.stop();
  }
}

export default {
  description: "Searches over HTTP at 100,000 pulled cards, as a multiple of their time at 1,000",
  async run() {
    const [few, many] = await Promise.all([TestNode.start(), TestNode.start()]);
    try {
      await fill(few, FEW);
      const cards_pulled_per_second = (MANY / (await fill(many, MANY))) * 1000;
      const figures = await growth({ few, many }, QUERIES, async (node, query, name) => {
        const { agents } = await nodeClient(node.origin).run("directory.find", query);
        assert.equal(agents.length, SHORT_PAGES[name] ?? query.limit ?? 20, name);
      });
      return { cards_pulled_per_second, ...figures };
    } finally {
      await Promise.all([few.stop(), many.stop()]);
    }
  },
} satisfies Benchmark;
