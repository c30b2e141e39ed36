// The simulation's workload and checker on real workerd, which is killed with SIGKILL while it works.
import { globSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import * as client from "../../src/client/index.ts";
import { MINUTE_MS } from "../../src/protocol/time.ts";
import { TestNode } from "../support/node.ts";
import { startService } from "../support/service.ts";
import { checkAlarms } from "./checker/alarms.ts";
import { judge } from "./checker/clauses.ts";
import { observe } from "./checker/observe.ts";
import { Random } from "./random.ts";
import { play, windDown } from "./stories/play.ts";
import { Workload } from "./workload.ts";
import { type Order, Service } from "./world.ts";

const BEAT_MS = 100;

/** How long work that was cut off may take to end: a few leases and backoffs. */
const PATIENCE_MS = 3 * MINUTE_MS;

/** Reads the files that a killed node left. workerd keeps an object's alarm in the object's database. */
function checkDisk({ stateDir }: TestNode, killedAt: number): string[] {
  const files = globSync("**/*Object/*.sqlite", { cwd: stateDir }).filter(
    (name) => !name.includes("metadata"),
  );
  if (files.length === 0) return [`The run broke: ${stateDir} holds no object`];
  return files.flatMap((name) => {
    using db = new DatabaseSync(join(stateDir, name));
    const rows = (query: string) => db.prepare(query).all();
    const [stored] =
      rows("PRAGMA table_info(_cf_METADATA)").length > 0
        ? rows("SELECT value / 1000000 AS at FROM _cf_METADATA WHERE key = 1 AND value IS NOT NULL")
        : [];
    return checkAlarms([{ name, rows, alarm: stored && Number(stored.at) }], killedAt);
  });
}

async function untilKept(load: Workload, patienceMs: number): Promise<string[]> {
  const giveUpAt = Date.now() + patienceMs;
  for (;;) {
    await windDown(load);
    const findings = judge(await observe(load));
    if (findings.length === 0 || Date.now() > giveUpAt) return findings;
    await sleep(5 * BEAT_MS);
  }
}

/** Each round brings new identities, and kills one node or both once their stories are under way. */
export async function killRounds(rounds: number, onRound = (_round: number) => {}) {
  const random = new Random("kills");
  const served = new Service();
  const start = () => TestNode.start({}, { inspectable: false });
  const [service, ...nodes] = await Promise.all([
    startService(async ({ headers, body }, response) => {
      const order = JSON.parse(body) as Order;
      const status = served.take({ task: String(headers["x-anet-call"]), at: Date.now(), order });
      await sleep(order.takesMs);
      response.writeHead(status).end(body);
    }),
    start(),
    start(),
  ]);
  const { runs } = served;
  const world = { client, nodes, random, service: { url: service.url, runs }, beatMs: BEAT_MS, sleep };
  const loads: Workload[] = [];
  const findings: string[] = [];
  try {
    for (let round = 1; round <= rounds; round++) {
      const load = new Workload(world, `r${round}`);
      loads.push(load);
      const playing = play(load, await load.recruit(), 2);
      // Counted in acknowledgements, so that the kill comes under load however slow the machine is.
      const killAt = 1 + random.below(20);
      while (load.acknowledged.sent.length < killAt) if (await Promise.race([playing, sleep(1)])) break;
      const victims = random.pick([nodes, nodes.slice(0, 1), nodes.slice(1)]);
      await Promise.all(victims.map((node) => node.restart()));
      findings.push(...(await playing));
      onRound(round);
    }
    const giveUpAt = Date.now() + PATIENCE_MS;
    for (const load of loads) findings.push(...(await untilKept(load, giveUpAt - Date.now())));
    await Promise.all(nodes.map((node) => node.kill()));
    findings.push(...nodes.flatMap((node) => checkDisk(node, Date.now())));
    return { findings, tasks: loads.flatMap(({ acknowledged }) => acknowledged.sent).length };
  } finally {
    await Promise.all([service, ...nodes].map((started) => started.stop()));
  }
}
