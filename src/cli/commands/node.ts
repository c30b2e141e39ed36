import type { Command } from "commander";
import { Refusal } from "../../protocol/refusal.ts";
import { globals, wholeNumber } from "../arguments.ts";
import { changeSettings, homeIdentities, homePath, LOCAL, readSettings } from "../home.ts";
import {
  DEFAULT_PORT,
  logPath,
  runningOrigin,
  serveDetached,
  serveHere,
  stopLocalNode,
} from "../local-process.ts";
import { adviceWhenDown, healthOf, originOf } from "../nodes.ts";
import { fields, hint, print } from "../output.ts";
import { advise, nodeOf } from "../session.ts";
import { usageAt, usageFields } from "../usage.ts";

const IGNORED_NAME = "ignored: one node serves every identity";

async function up({ port, detach }: { port?: number; detach?: boolean }): Promise<void> {
  const running = await runningOrigin();
  if (running && port && new URL(running).port !== String(port)) {
    throw new Refusal("conflict", `The local node is already serving at ${running}. First run: postern stop`);
  }
  if (running) changeSettings({ node: LOCAL });
  const url = running ?? (await (detach ? serveDetached : serveHere)(port));
  print({ url, home: homePath() }, () => `The local node is ${running ? "already " : ""}serving at ${url}`);
  // The parent of a detached node waits for this, and gives the advice itself.
  if (process.send) return void process.send(url);
  hint(running || detach ? `Stop it with: postern stop. Its log is ${logPath()}` : "Stop it with Ctrl-C.");
  if (homeIdentities().length === 0) hint("Create an identity with: postern id new NAME");
}

async function status(): Promise<void> {
  const node = nodeOf(globals.id);
  const { version, local } = await healthOf(node).catch(advise({ unavailable: adviceWhenDown(node) }));
  const identities = homeIdentities().flatMap((identity) =>
    originOf(identity.node) === node ? identity.name : [],
  );
  const { identity: current = null } = readSettings();
  const usage = await usageAt(node);
  print({ node, status: "ok", version, local, home: homePath(), identities, current, usage }, () => [
    `${node} is serving.`,
    ...fields({
      version,
      home: homePath(),
      identities: identities.join(", "),
      current: current ?? undefined,
      ...(usage && usageFields(usage)),
    }),
  ]);
}

export function nodeCommands(program: Command): void {
  program
    .command("up")
    .description("Run a node on this machine, and make it the home's node")
    .argument("[name]", IGNORED_NAME)
    .option(
      "--port <port>",
      `serve on this port from now on, at first ${DEFAULT_PORT}; 0 takes a free one`,
      wholeNumber(0, 65535),
    )
    .option("--detach", "keep serving in the background")
    .action((_name, options) => up(options));

  program
    .command("stop")
    .description("Stop the local node; its state is kept")
    .argument("[name]", IGNORED_NAME)
    .action(async () => {
      const stopped = await stopLocalNode();
      print({ stopped }, () => (stopped ? "Stopped the local node." : "The local node was not running."));
    });

  program.command("status").description("Show whether the node is serving, and what it uses").action(status);
}
