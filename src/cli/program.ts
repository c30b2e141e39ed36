import { Command } from "commander";
import { VERSION } from "../protocol/version.ts";
import { AREAS, type Group, namesIn } from "./areas.ts";
import { globals } from "./arguments.ts";
import { overview } from "./help.ts";
import { escapeControls } from "./output.ts";

const bareProgram = (): Command =>
  new Command("postern")
    .description("A permanent, verifiable A2A address for any agent.")
    .option("--id <name>", "act as this identity, not the current one")
    .option("--node <url>", "talk to this node, not the home's")
    .option("--json", "print JSON on a terminal too")
    .version(VERSION)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(escapeControls(text)) })
    .hook("preAction", (root) => void Object.assign(globals, root.opts()));

async function programWith(isWanted: (group: Group) => boolean): Promise<Command> {
  const program = bareProgram();
  for (const [area, groups] of Object.entries(AREAS)) {
    program.commandsGroup(area);
    for (const { load } of groups.filter(isWanted)) (await load())(program);
  }
  // Set last, because a command inherits the help that its parent has when it is added.
  return program.configureHelp({ formatHelp: overview });
}

export const wholeProgram = (): Promise<Command> => programWith(() => true);

export async function runCommand(args: string[]): Promise<void> {
  const { operands, unknown } = bareProgram().parseOptions(args);
  const [name] = operands;
  // `help` and a mistyped name need every command, to describe it or to suggest it.
  const needsAll = name !== undefined && !namesIn(Object.values(AREAS).flat()).includes(name);
  const program = await programWith(({ names }) => needsAll || names.some((each) => each === name));
  await program.parseAsync(operands.length + unknown.length > 0 ? args : ["--help"], { from: "user" });
}
