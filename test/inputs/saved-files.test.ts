// Files as people save them give what a clean one gives, or a message that names the cause.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { jsonArgument, pastTime } from "../../src/cli/arguments.ts";
import { readExportedKeys, verifyExport } from "../../src/cli/evidence-export.ts";
import { readJson, readText } from "../../src/cli/files.ts";
import { readSealed, writeSealed } from "../../src/cli/sealed-file.ts";
import { readToken } from "../../src/cli/token-file.ts";
import { jsonObject } from "../../src/protocol/a2a.ts";
import { verifyReceiptText } from "../../src/protocol/receipt-text.ts";
import * as good from "./samples.ts";

const dir = mkdtempSync(join(tmpdir(), "postern-saved-"));
afterAll(() => rmSync(dir, { recursive: true }));

function saved(content: string | Buffer, name = "file"): string {
  writeFileSync(join(dir, name), content, { mode: 0o600 });
  return join(dir, name);
}

const pretty = (value: unknown) => JSON.stringify(value, null, 2);

const HARMLESS: Record<string, (text: string) => string> = {
  "a byte-order mark": (text) => `\uFEFF${text}`,
  CRLF: (text) => `${text}\n`.replaceAll("\n", "\r\n"),
  "blank lines and spaces around it": (text) => `\n ${text} \n\n`,
};
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, "utf16le");

const RECORDS = `${good.lines.join("\n")}\n`;
const EXPORT = {
  "kel.b64": good.history.encoded,
  "manifest.json": pretty(good.manifest),
  "evidence.ael.jsonl": RECORDS,
};

/** Checks an export in which this file stands for the one of that name. */
const asPartOfExport = (name: keyof typeof EXPORT) => (path: string) => {
  for (const file of Object.entries({ ...EXPORT, [name]: readFileSync(path) })) saved(file[1], file[0]);
  return verifyExport(dir, readExportedKeys(dir));
};

describe.each<[string, string, (path: string) => unknown]>([
  [
    "JSON, as in a config, mandate, offer or proof",
    pretty({ name: "Müller" }),
    (path) => readJson(path, jsonObject),
  ],
  ["a token", "a-token-of-enough-length", readToken],
  ["a receipt", good.receipt, (path) => verifyReceiptText(readText(path))],
  ["a task", pretty(good.task), (path) => verifyReceiptText(readText(path))],
  ["an export's keys", EXPORT["kel.b64"], asPartOfExport("kel.b64")],
  ["an export's manifest", EXPORT["manifest.json"], asPartOfExport("manifest.json")],
])("%s", (_name, clean, read) => {
  test.each(Object.entries(HARMLESS))("reads the same with %s", (_how, save) => {
    expect(read(saved(save(clean)))).toEqual(read(saved(clean)));
  });

  test("in UTF-16 is refused for that", () => {
    expect(() => read(saved(utf16(clean)))).toThrow("UTF-16");
  });
});

test("a file in Windows-1252 is refused, rather than read with other letters", () => {
  const path = saved(Buffer.from(pretty({ terms: ["Zürich"] }), "latin1"));
  expect(() => readJson(path, jsonObject)).toThrow(`${path}: is not UTF-8 text`);
});

test("an empty file is refused for that", () => {
  expect(() => readJson(saved("\r\n"), jsonObject)).toThrow("is empty");
});

test.each([
  ["byte-order mark", `\uFEFF${RECORDS}`],
  ["CRLF", RECORDS.replaceAll("\n", "\r\n")],
  ["empty line", `${RECORDS}\n`],
  ["UTF-16", utf16(RECORDS)],
])("an export's records are hashed as they are, so their refusal names the %s", (cause, content) => {
  expect(() => asPartOfExport("evidence.ael.jsonl")(saved(content))).toThrow(cause);
});

test("a backup that was copied as text is refused for that", async () => {
  const path = join(dir, "backup");
  await writeSealed(path, "backup", "passphrase", []);
  const whole = readFileSync(path, "latin1");
  const copies = [Buffer.from(whole.replaceAll("\n", "\r\n"), "latin1"), `\uFEFF${whole}`, utf16(whole)];
  for (const copy of copies)
    expect(() => readSealed(saved(copy), "backup", () => "passphrase")).toThrow("copied or saved as text");
});

describe("on the command line", () => {
  test.each(Object.entries(HARMLESS))("JSON from a file reads the same with %s", (_how, save) => {
    expect(jsonArgument(save(pretty({ id: 2 ** 53 - 1 })))).toEqual({ id: 2 ** 53 - 1 });
  });

  test("a number that would lose digits is refused", () => {
    expect(() => jsonArgument('{"id":12345678901234567891}')).toThrow("Put it in quotes");
  });

  test("a time is read as it is written, or not at all", () => {
    expect(pastTime("2028-02-29T09:00+01:00")).toBe("2028-02-29T08:00:00.000Z");
    for (const text of ["2027-02-30", "2027-13-01", "2027-01-31 2"])
      expect(() => pastTime(text), text).toThrow();
  });
});
