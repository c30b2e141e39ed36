// Finds the `postern` commands in a page, and puts them to the real command tree without running them.
import { type Command, CommanderError } from "commander";
import { parse } from "shell-quote";
import { wholeProgram } from "../../src/cli/program.ts";
import { stepsIn, tokensIn } from "./pages.ts";

/** Stands for a value, as TASK, ix_…, <aid> and $TASK do. */
const PLACEHOLDER = /^[A-Z][A-Z_,]*$|…/;
const COMMAND_NAMES = new Set((await wholeProgram()).commands.map((command) => command.name()));

/** The words after `postern` in each command of a script. */
function commandsIn(script: string): string[][] {
  const lines = script
    .replace(/<<'(\w+)'\n.*?\n\1$/gms, "")
    .replaceAll("\\\n", "")
    .replaceAll("$(", "( ")
    .replace(/<([\w -]+)>/g, "…")
    .replace(/(?<= )\[([\w -]+)\]/g, "$1")
    .split("\n")
    .filter((line) => line.includes("postern "));
  return lines.flatMap((line) => {
    const commands: string[][] = [[]];
    for (const token of parse(line, () => "…")) {
      if (typeof token === "string") commands.at(-1)?.push(token);
      else if ("pattern" in token) commands.at(-1)?.push(token.pattern);
      else commands.push([]);
    }
    return commands.flatMap((words) => {
      const start = words.findIndex((word) => word !== "npx" && !/^[A-Z_]+=/.test(word));
      return words[start] === "postern" ? [words.slice(start + 1)] : [];
    });
  });
}

const everyCommand = (command: Command): Command[] => [command, ...command.commands.flatMap(everyCommand)];

class Parsed extends Error {}

/** Why the CLI would not take these words. A mention in a sentence need not be `whole`. */
async function objectionTo(words: string[], whole: boolean): Promise<string | undefined> {
  const program = (await wholeProgram()).hook("preAction", () => {
    throw new Parsed();
  });
  for (const command of everyCommand(program)) {
    command.configureOutput({ writeOut() {}, writeErr() {} });
    for (const input of [...command.options, ...command.registeredArguments]) {
      const check = input.parseArg;
      if (check)
        input.argParser((value, earlier) => (PLACEHOLDER.test(value) ? value : check(value, earlier)));
    }
    if (whole) continue;
    for (const option of command.options) option.makeOptionMandatory(false);
    for (const argument of command.registeredArguments) argument.argOptional();
  }
  try {
    program.parse(words, { from: "user" });
  } catch (error) {
    if (error instanceof Parsed) return undefined;
    if (!(error instanceof CommanderError)) throw error;
    const unfinished = ["commander.help", "commander.optionMissingArgument"].includes(error.code);
    return error.exitCode === 0 || (unfinished && !whole) ? undefined : error.message;
  }
}

/** In a sentence a command may go without `postern`, as in `peers allow AGENT`. */
const mentionsIn = (markdown: string): string[][] =>
  tokensIn(markdown, "codespan").flatMap(({ text }) => {
    const [first = "", second] = text.split(" ");
    return commandsIn(COMMAND_NAMES.has(first) && second ? `postern ${text}` : text);
  });

export async function wrongCommands(markdown: string): Promise<string[]> {
  const check = (whole: boolean) => async (words: string[]) => {
    const objection = await objectionTo(words, whole);
    return objection ? `postern ${words.join(" ")}: ${objection}` : [];
  };
  const inBlocks = stepsIn(markdown).flatMap(({ script }) => commandsIn(script));
  return (
    await Promise.all([...inBlocks.map(check(true)), ...mentionsIn(markdown).map(check(false))])
  ).flat();
}
