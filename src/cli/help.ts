import type { Command } from "commander";
import { columns } from "./output.ts";

const EVERYDAY = ["up", "id", "config", "delegate", "inbox", "verify"];

export const areasOf = (program: Command): Map<string, Command[]> =>
  Map.groupBy(program.commands, (command) => command.helpGroup());

/** One screen: the everyday commands explained, and every command by name. */
export function overview(program: Command): string {
  const everyday = EVERYDAY.flatMap((name) => program.commands.filter((command) => command.name() === name));
  const explained = everyday.map((command) => [`  ${command.name()}`, command.description()]);
  const named = [...areasOf(program)].map(([area, commands]) => [
    `  ${area}`,
    commands.map((command) => command.name()).join(", "),
  ]);
  return `Usage: postern [--id NAME] [--node URL] [--json] COMMAND

${columns([...explained, [], ...named]).join("\n")}

More on each: postern COMMAND --help. Those marked ★ there ask before they act.
`;
}
