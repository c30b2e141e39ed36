import { hash } from "node:crypto";
import { createSigner } from "../../src/protocol/crypto.ts";
import { DAY_MS, HOUR_MS, SECOND_MS } from "../../src/protocol/time.ts";
import { checkAlarms } from "./checker/alarms.ts";
import { judge } from "./checker/clauses.ts";
import { type Observed, observe } from "./checker/observe.ts";
import { Clock } from "./platform/clock.ts";
import { Network } from "./platform/network.ts";
import { deploy, type Worker } from "./platform/node.ts";
import { compile, globalsOf } from "./platform/program.ts";
import { type Fault, Weather } from "./platform/weather.ts";
import { Random } from "./random.ts";
import { play, windDown } from "./stories/play.ts";
import { Workload } from "./workload.ts";
import { type Order, Service, type World } from "./world.ts";

export interface Outcome {
  /** Empty if every promise was kept. */
  findings: string[];
  faults: Fault[];
  /** Undefined if the run broke first. */
  observed: Observed | undefined;
  /** Of every evidence record on both nodes, so two runs that differed in anything differ in this. */
  digest: string;
}

/** Names on the simulated network only. */
const ORIGINS = ["https://north.example.com", "https://south.example.com"];
const SERVICE = "https://service.example.com";

/** What a node logs of the faults dealt to it. `job_stuck` only notes many tries; the work must still end. */
const DEALT =
  /job_stuck|SQLITE_FULL|Durable Object reset|Network connection lost|"code":"(unavailable|internal)"/;

function startService(clock: Clock, network: Network): World["service"] {
  const service = new Service();
  async function serve(request: Request) {
    const order = (await request.json()) as Order;
    const status = service.take({ task: String(request.headers.get("x-anet-call")), at: clock.now, order });
    await clock.sleep(order.takesMs);
    return Response.json(order, { status });
  }
  network.sites.set(SERVICE, { serve, takesCopies: false });
  return { url: SERVICE, runs: service.runs };
}

/** `patch` changes the Worker's bundle, to plant a bug. The result runs one seed. */
export async function simulator(patch?: (code: string) => string) {
  const [loadWorker, loadClient] = await Promise.all([
    compile<Worker>("src/worker.ts", patch),
    compile<World["client"]>("src/client/index.ts"),
  ]);

  return async (seed: number): Promise<Outcome> => {
    const [clock, random] = [new Clock(), new Random(`seed ${seed}`)];
    const isWorst = seed % 10 === 0;
    const weather = new Weather(random, isWorst);
    const network = new Network(clock, weather);
    const findings: string[] = [];
    const globals = globalsOf(clock, random, network, (line) => {
      if (!DEALT.test(line)) findings.push(`Logged: ${line}`);
    });
    const secret = () => random.bytes(32).toString("base64url");
    const nodes = ORIGINS.map((origin) => {
      const adminKey = secret();
      const secrets = { POSTERN_NODE_SECRET: secret(), POSTERN_ADMIN_KEY: createSigner(adminKey).publicKey };
      return {
        origin,
        adminKey,
        ...deploy(loadWorker(globals), origin, secrets, { clock, weather, network }),
      };
    });
    const load = new Workload({
      nodes,
      random,
      client: loadClient(globals),
      service: startService(clock, network),
      beatMs: random.pick([100, SECOND_MS, 10 * SECOND_MS]),
      sleep: clock.sleep,
    });
    const stored = () =>
      nodes
        .flatMap(({ objects }) => [...objects])
        .map(([name, { alarm, db }]) => ({ name, alarm, rows: (query: string) => db.rows(query) }));
    const leaveAlone = async (ms: number) => {
      await clock.sleep(ms);
      findings.push(...checkAlarms(stored(), clock.now));
    };

    let observed: Observed | undefined;
    async function run() {
      const cast = await load.recruit();
      weather.stormy = true;
      findings.push(...(await play(load, cast, isWorst ? 2 : random.pick([1, 1, 2]))));
      await clock.sleep(HOUR_MS);
      weather.stormy = false;
      await leaveAlone(random.pick([HOUR_MS, 2 * DAY_MS]));
      await windDown(load);
      await leaveAlone(2 * DAY_MS);
      observed = await observe(load);
      findings.push(...judge(observed));
      // Past the retention of everything.
      await leaveAlone(40 * DAY_MS);
    }
    await clock.drive(run()).catch((error: Error) => findings.push(`The run broke: ${error.stack}`));

    const chains = stored().filter(({ rows }) => rows("PRAGMA table_info(evidence)").length > 0);
    const digest = hash(
      "sha256",
      JSON.stringify(chains.map(({ rows }) => rows("SELECT line FROM evidence"))),
    );
    for (const node of nodes) node.close();
    return { findings: [...new Set(findings)], faults: weather.struck, observed, digest };
  };
}
