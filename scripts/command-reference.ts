// The command reference in docs/cli.md, written from the program itself.
import type { Command } from "commander";

const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

function describe(command: Command): string[] {
  const help = command.createHelp();
  const terms = command.registeredArguments.map((argument) =>
    argument.required ? `<${argument.name()}>` : `[${argument.name()}]`,
  );
  const rows = [
    ...command.registeredArguments
      .map((argument) => [argument.name(), help.argumentDescription(argument)] as const)
      .filter(([, meaning]) => meaning),
    ...command.options.map((option) => [option.flags, help.optionDescription(option)] as const),
  ].map(([term, meaning]) => `- \`${term}\`${meaning ? `: ${meaning}` : ""}`);
  const own = [
    `### \`${[pathOf(command), ...terms].join(" ")}\``,
    `${command.description()}.`,
    ...(rows.length > 0 ? [rows.join("\n")] : []),
  ];
  // Commander adds a help subcommand only to a group that has no action of its own.
  const onlyGroups = rows.length === 0 && help.visibleCommands(command).some((sub) => sub.name() === "help");
  return [...(onlyGroups ? [] : own), ...command.commands.flatMap(describe)];
}

export const commandReference = (program: Command): string =>
  [...Map.groupBy(program.commands, (command) => command.helpGroup())]
    .flatMap(([area, commands]) => [`## ${area}`, ...commands.flatMap(describe)])
    .join("\n\n");
