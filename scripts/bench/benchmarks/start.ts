import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { TestNode } from "../../../test/support/node.ts";
import { commandOf } from "../command.ts";
import { type Benchmark, type Figures, interleaved } from "../measure.ts";

const ROUNDS = 21;

/** What Node itself takes before any command can sign and send. */
const LEAST_REQUEST =
  'require("node:crypto"); require("node:http").get(process.argv[1], (answer) => answer.resume())';

/** User and system time, which other work on the machine disturbs less than it does the clock. */
async function processorMs({ args, env }: { args: string[]; env?: NodeJS.ProcessEnv }): Promise<number> {
  const timed = ["-c", 'TIMEFORMAT="%U %S"; time "$@" >/dev/null 2>&1', "bash", process.execPath, ...args];
  const { stderr } = await promisify(execFile)("bash", timed, { env: { ...env, LC_ALL: "C" } });
  return stderr.split(" ").reduce((ms, seconds) => ms + 1000 * Number(seconds), 0);
}

export default {
  description: "the processor time of a whole command, over that of a Node that runs nothing",
  async run() {
    const node = await TestNode.start({}, { inspectable: false });
    try {
      const [me, peer] = [await node.identity("sender"), await node.identity("recipient")];
      await peer.run("peers.set", { aid: me.aid, list: "allow" });
      const command =
        (...args: string[]) =>
        () =>
          processorMs(commandOf(node, me, args));
      const contenders = {
        bare: () => processorMs({ args: ["-e", ""], env: process.env }),
        least_request: () =>
          processorMs({ args: ["-e", LEAST_REQUEST, `${node.origin}/healthz`], env: process.env }),
        help: command("--help"),
        task_list: command("task", "list"),
        find: command("find"),
        delegate: command("delegate", peer.aid, "Hello"),
        config_show: command("config", "show"),
      };
      await interleaved(1, contenders);
      const { bare, ...commands } = await interleaved(ROUNDS, contenders);
      const figures: Figures = { bare_node_ms: bare };
      for (const [name, ms] of Object.entries(commands)) figures[`${name}_over_bare_node_ms`] = ms - bare;
      return figures;
    } finally {
      await node.stop();
    }
  },
} satisfies Benchmark;
