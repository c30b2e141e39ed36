// Types a page's commands into a terminal, as its reader would.
import { homedir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect } from "vitest";
import { Shell } from "../cli/shell.ts";
import type { Step } from "./pages.ts";

const NEXT_STEP = "@@next";
const FAILED = "@@failed";

/** A shell in which no command finds the real user's settings, or asks a registry for anything. */
export function readersShell(): Shell {
  const shell = new Shell();
  Object.assign(shell.env, {
    HOME: shell.dir,
    XDG_CACHE_HOME: process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
    CLAUDE_CONFIG_DIR: undefined,
    npm_config_offline: "true",
    npm_config_update_notifier: "false",
  });
  shell.write(".curlrc", "fail-with-body\n");
  return shell;
}

const expectingFailures = (script: string): string =>
  script.replace(
    /^(.*?) +# exits with (\d)$/gm,
    (_, line, status) => `if ${line}; then false; else [ $? = ${status} ]; fi`,
  );

const squeezed = (text: string): string => text.replace(/ +/g, " ").trim();

function patternOf(shown: string): RegExp {
  const pieces = squeezed(shown).split("…");
  return new RegExp(`^${pieces.map(RegExp.escape).join(".*")}$`);
}

/** The first of `shown` that the screen lacks, in their order. */
function missingLine(screen: string, shown: string[]): string | undefined {
  const lines = screen.split("\n").map(squeezed).values();
  return shown.find((line) => !lines.some((printed) => patternOf(line).test(printed)));
}

/** Runs the steps in one shell. Each command must succeed, unless its comment says how it exits. */
export async function follow(shell: Shell, steps: Step[], answers = "yes\n".repeat(20)): Promise<void> {
  const script = shell.write(
    "steps.sh",
    `set -o pipefail; trap 'echo "${FAILED}: $BASH_COMMAND"' ERR\n` +
      steps.map(({ script }) => `${expectingFailures(script)}\necho ${NEXT_STEP}\n`).join(""),
  );
  const { stdout } = await shell.onTerminal(`bash ${script}`, answers);
  const screens = stripVTControlCharacters(stdout).replaceAll("\r", "").split(NEXT_STEP);
  expect(screens, stdout).toHaveLength(steps.length + 1);
  for (const [index, { script, shown }] of steps.entries()) {
    const screen = screens[index] ?? "";
    expect(screen.includes(FAILED), `${script}\n${screen}`).toBe(false);
    expect(missingLine(screen, shown), screen).toBeUndefined();
  }
}
