import { closeSync, openSync, readSync } from "node:fs";

const [INTERRUPT, END_OF_INPUT, BACKSPACE, NEWLINE, RETURN, ERASE_LINE, DELETE] = [3, 4, 8, 10, 13, 21, 127];

/** Undefined if the person pressed Ctrl-C. */
function readLine(terminal: number): string | undefined {
  const byte = Buffer.alloc(1);
  let typed: number[] = [];
  while (readSync(terminal, byte) === 1) {
    const code = byte.readUInt8();
    if (code === INTERRUPT) return undefined;
    if (code === NEWLINE || code === RETURN || code === END_OF_INPUT) break;
    if (code === ERASE_LINE) typed = [];
    else if (code !== BACKSPACE && code !== DELETE) typed.push(code);
    else typed = [...Buffer.from([...Buffer.from(typed).toString()].slice(0, -1).join(""))];
  }
  return Buffer.from(typed).toString();
}

/**
 * A line that is not shown as it is typed, or undefined without a terminal. It blocks, because keys are
 * read synchronously; standard input does not block, so the terminal is opened again.
 */
export function askInSecret(prompt: string): string | undefined {
  if (!process.stdin.isTTY) return undefined;
  const terminal = openSync("/dev/tty", "r");
  let line: string | undefined;
  process.stdin.setRawMode(true);
  try {
    process.stderr.write(prompt);
    line = readLine(terminal);
  } finally {
    process.stdin.setRawMode(false);
    closeSync(terminal);
    process.stderr.write("\n");
  }
  return line ?? process.exit(130);
}
