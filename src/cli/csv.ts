type Cell = string | number | null;

function csvCell(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
  const text = /^[=+\-@\s]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** A line of CSV for each row. */
export const toCsv = (rows: Cell[][]): string[] => rows.map((row) => row.map(csvCell).join(","));
