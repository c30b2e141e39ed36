import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { escapeControls } from "../output.ts";
import { HandlerError } from "./handler.ts";

/** EX_TEMPFAIL, and the shell's own statuses for a command that it could not start. */
const TRY_LATER = new Set([75, 126, 127]);

/** A command that peers drive must not get to act as the operator, nor to unlock the keys. */
function environment(): NodeJS.ProcessEnv {
  const { POSTERN_OPERATOR_KEY: _key, POSTERN_PASSPHRASE: _passphrase, ...rest } = process.env;
  return rest;
}

/** It may quote another agent, so it is escaped like all that the CLI prints. */
const showLocally = (output: Readable) =>
  output.setEncoding("utf8").on("data", (text: string) => process.stderr.write(escapeControls(text)));

function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has ended already.
  }
}

/**
 * Runs the operator's shell line as it stands, with `input` on its standard input and nowhere else.
 * Without `read` its output is only shown, and whatever it leaves running in the background stays.
 */
export async function runCommand<Output>(
  line: string,
  input: string,
  signal: AbortSignal,
  read?: (stdout: ReadableStream<Uint8Array>) => Promise<Output>,
): Promise<Output | undefined> {
  // A process group of its own, so that the time limit ends its children too.
  const child = spawn(line, { shell: true, detached: true, env: environment() });
  const kill = () => {
    killGroup(child.pid);
    child.stdout.destroy();
  };
  signal.addEventListener("abort", kill);
  // A command may end without reading its input.
  child.stdin.on("error", () => {}).end(input);
  showLocally(child.stderr);
  if (!read) showLocally(child.stdout);
  try {
    const [[status, killedBy], output] = await Promise.all([
      once(child, "exit"),
      read?.(Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>),
    ]);
    signal.throwIfAborted();
    if (status === 0) return output;
    const message = `The command ended with ${killedBy ?? `status ${status}`}.`;
    throw TRY_LATER.has(status) ? new HandlerError("later", message) : new Error(message);
  } catch (error) {
    kill();
    throw error;
  } finally {
    signal.removeEventListener("abort", kill);
  }
}
