// Everything that the CLI prints leaves through here, so no other agent's text can drive the terminal.
import { globals } from "./arguments.ts";

/** Control codes but tab and newline, and the marks that reorder or break a line of text. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

/** Escaped as JSON would, so JSON that passes through keeps its meaning. */
export const escapeControls = (text: string): string =>
  text.replace(CONTROLS, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const asJson = (value: unknown): string => JSON.stringify(value, null, 2);

export function say(text: string | string[]): void {
  process.stdout.write(`${escapeControls([text].flat().join("\n"))}\n`);
}

export const isForPeople = (): boolean => !globals.json && Boolean(process.stdout.isTTY);

/** A command's result: JSON when piped or asked for, and otherwise what `forPeople` makes of it. */
export function print<Value>(value: Value, forPeople: (value: Value) => string | string[] = asJson): void {
  say(isForPeople() ? forPeople(value) : asJson(value));
}

/** Progress and advice, which stay out of a pipeline. */
export function hint(text: string | string[]): void {
  process.stderr.write(`${escapeControls([text].flat().join("\n"))}\n`);
}

type Cell = string | number | undefined;

export const oneLine = (cell: Cell): string => escapeControls(String(cell ?? "")).replace(/[\t\n]+/g, " ");

export function columns(rows: Cell[][]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return cells.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

/** The keys of a row are its headings. */
export function table(rows: Record<string, Cell>[], whenEmpty: string): string[] {
  if (!rows[0]) return [whenEmpty];
  return columns([Object.keys(rows[0]).map((key) => key.toUpperCase()), ...rows.map(Object.values)]);
}

/** Names and values, one to a line. Empty ones are left out. */
export const fields = (values: Record<string, Cell>): string[] =>
  columns(
    Object.entries(values)
      .filter(([, value]) => value !== undefined && value !== "")
      .map(([name, value]) => [`  ${name}`, value]),
  );

/** Behind a bar, so that someone else's lines cannot pass for the CLI's own. */
export const quoted = (text: string): string[] => text.split(/\r?\n/).map((line) => `  │ ${line}`);

export { counted, shellWord, shorten } from "../protocol/wording.ts";
