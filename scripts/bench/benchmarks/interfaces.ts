import { TestNode } from "../../../test/support/node.ts";
import { call, file, message, payment, textTask } from "../interfaces/exchanges.ts";
import { config, evidenceExport, evidenceProof, find, inbox, jobs, taskRead } from "../interfaces/records.ts";
import { type Feature, INTERFACES, type Ways } from "../interfaces/stage.ts";
import { type Benchmark, elapsedMs, type Figures, interleaved } from "../measure.ts";
import { startProcess } from "../processes.ts";

const FEATURES: Record<string, Feature> = {
  call,
  payment,
  text_task: textTask,
  message,
  file,
  task_read: taskRead,
  inbox,
  find,
  jobs,
  export: evidenceExport,
  proof: evidenceProof,
  config,
};

/** A command takes many times as long as a request, and varies less. */
const ROUNDS = { commands: 3, requests: 11 };

async function compare(name: string, usual: Ways, tenfold: Ways): Promise<Figures> {
  const contenders = (isWanted: (way: string) => boolean) =>
    Object.fromEntries(
      Object.entries({ usual, tenfold }).flatMap(([size, ways]) =>
        Object.entries(ways)
          .filter(([way]) => isWanted(way))
          .map(([way, work]) => [`${way} ${size}`, () => elapsedMs(work)]),
      ),
    );
  await interleaved(1, contenders(Boolean));
  const ms = {
    ...(await interleaved(
      ROUNDS.requests,
      contenders((way) => way !== "cli"),
    )),
    ...(await interleaved(
      ROUNDS.commands,
      contenders((way) => way === "cli"),
    )),
  };
  const figures: Figures = { [`${name}_api_ms`]: Number(ms["api usual"]) };
  for (const way of INTERFACES.filter((each) => each in usual)) {
    const own = Number(ms[`${way} usual`]);
    if (way !== "api") figures[`${name}_${way}_over_api`] = own / Number(ms["api usual"]);
    figures[`${name}_${way}_tenfold`] = Number(ms[`${way} tenfold`]) / own;
  }
  return figures;
}

export default {
  description: "each feature through each interface, over the API; and at ten times the size, over the usual",
  async run() {
    const [node, echo] = await Promise.all([
      TestNode.start({}, { inspectable: false }),
      startProcess("echo.ts"),
    ]);
    try {
      const figures: Figures = {};
      for (const [name, feature] of Object.entries(FEATURES)) {
        const at = (scale: number) => feature({ node, echoUrl: echo.url, scale });
        Object.assign(figures, await compare(name, await at(1), await at(10)));
      }
      return figures;
    } finally {
      await Promise.all([node.stop(), echo.stop()]);
    }
  },
} satisfies Benchmark;
