import assert from "node:assert/strict";
import { nodeClient, type Request } from "../../../src/client/index.ts";
import { jobEntry, WRITE_ENTRIES } from "../../../src/directory/market-entries.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { jobSummary } from "../../../src/protocol/job.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import { TestNode } from "../../../test/support/node.ts";
import { type Benchmark, growth } from "../measure.ts";

const [FEW, MANY] = [1000, 100_000];
const WRITTEN_AT_ONCE = 1000;

/** Each fills a page at both sizes, but for the tag of the oldest job alone. */
const QUERIES: Record<string, Request<"directory.jobs">> = {
  every_open_job: {},
  one_tag: { tags: ["topic3"] },
  three_tags: { tags: ["topic3", "topic4", "field5"] },
  oldest_job_only: { tags: ["job0"] },
};

/** Posts one job, and writes the index entries of `count` like it, since matching reads nothing else. */
async function fill(node: TestNode, count: number): Promise<void> {
  const creator = await node.identity("creator");
  const model = jobSummary.parse(await creator.run("jobs.create", { title: "Refactor the auth module" }));
  await creator.run("jobs.list", {});
  const db = await node.runtime.getD1Database("DIRECTORY");
  const entryOf = (n: number) =>
    jobEntry({
      ...model,
      id: `job_${randomId()}`,
      created_at: isoTime(Date.parse(model.created_at) - count + n),
      status: n % 3 === 2 ? "completed" : "open",
      tags: [`topic${n % 10}`, `field${n % 7}`, `job${n}`],
    });
  for (let first = 0; first < count; first += WRITTEN_AT_ONCE) {
    const entries = JSON.stringify(Array.from({ length: WRITTEN_AT_ONCE }, (_, n) => entryOf(first + n)));
    await db.batch(WRITE_ENTRIES.map((statement) => db.prepare(statement).bind(entries)));
  }
}

export default {
  description: "Matches by tag over HTTP at 100,000 indexed jobs, as a multiple of their time at 1,000",
  async run() {
    const [few, many] = await Promise.all([TestNode.start(), TestNode.start()]);
    try {
      await Promise.all([fill(few, FEW), fill(many, MANY)]);
      return await growth({ few, many }, QUERIES, async (node, query, name) => {
        const { jobs } = await nodeClient(node.origin).run("directory.jobs", query);
        assert.equal(jobs.length, name === "oldest_job_only" ? 1 : 20, name);
      });
    } finally {
      await Promise.all([few.stop(), many.stop()]);
    }
  },
} satisfies Benchmark;
