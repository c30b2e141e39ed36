import { CommanderError } from "commander";
import { useTransport } from "../client/transport.ts";
import { Refusal } from "../protocol/refusal.ts";
import { UsageError } from "./arguments.ts";
import { sendOverHttp } from "./http-transport.ts";
import { hint } from "./output.ts";
import { runCommand } from "./program.ts";

/** Says what went wrong, and gives the exit status. A fault in Postern itself keeps its stack. */
export function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  const fromSystem = error instanceof Error && "syscall" in error;
  if (!(error instanceof Refusal || error instanceof UsageError || fromSystem)) throw error;
  hint(`postern: ${error.message}`);
  return error instanceof UsageError ? 2 : 1;
}

export async function main(args: string[]): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", (error: NodeJS.ErrnoException) =>
    process.exit(error.code === "EPIPE" ? undefined : report(error)),
  );
  useTransport(sendOverHttp);
  try {
    await runCommand(args);
  } catch (error) {
    process.exitCode = report(error);
  }
}
