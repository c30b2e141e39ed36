import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { afterAll, describe, expect, it } from "vitest";
import { GENERATED } from "../../scripts/generate.ts";
import { AREAS } from "../../src/cli/areas.ts";
import * as client from "../../src/client/index.ts";
import { PACKAGE_ROOT } from "../../src/local/package.ts";
import { Shell } from "./shell.ts";

const shell = new Shell();
afterAll(() => shell.close());

describe.concurrent("the command line", () => {
  it("has a help that fits one screen", async () => {
    const lines = (await shell.out("postern --help")).trimEnd().split("\n");
    expect(lines.length).toBeLessThanOrEqual(24);
    expect(lines.filter((line) => line.length > 80)).toEqual([]);
  });

  it.each([
    ["delgate", 2, "Did you mean delegate?"],
    ["delegate someone", 2, "--capability"],
    ["delegate someone --capability a --args '[1]'", 2, "one JSON object"],
    ["id new ../escape", 2, "A name is"],
    ["task list --since yesterday", 2, "2027-01-31"],
    ["status --node http://postern.example", 2, "https://"],
    ["broadcast --text hello", 2, "--to AGENT,AGENT"],
    ["notify send someone --summary ''", 2, "--summary"],
    ["notify send someone --summary a --content-hash abc", 2, "sha256: and 64 hex digits"],
    ["verify", 2, "--chain DIR"],
    ["verify --chain nowhere", 1, "no such file"],
    ["id new first", 1, "postern up"],
    ["results", 1, "postern id new"],
  ])("refuses `%s` with status %i, and says what to do", async (line, status, advice) => {
    expect(await shell.run(`postern ${line}`)).toEqual({
      status,
      stdout: "",
      stderr: expect.stringContaining(advice),
    });
  });
});

describe("what is derived from the code", () => {
  it.each(Object.entries(GENERATED))("%s is current; if not, run npm run generate", (path, generate) => {
    expect(readFileSync(join(PACKAGE_ROOT, path), "utf8")).toBe(generate());
  });

  it("lists with each group the commands that it adds or adds to, so that none is left unloaded", async () => {
    const program = new Command();
    const sizes = () => new Map(program.commands.map((each) => [each.name(), each.commands.length]));
    for (const { names, load } of Object.values(AREAS).flat()) {
      const before = sizes();
      (await load())(program);
      const changed = [...sizes()].filter(([name, size]) => before.get(name) !== size);
      expect(changed.map(([name]) => name)).toEqual(names);
    }
  });

  it("bin/client.js names every export of the client", async () => {
    const names = await shell.out(
      `node -e 'import("${PACKAGE_ROOT}/bin/client.js").then((m) => console.log(Object.keys(m).join()))'`,
    );
    expect(names.trim().split(",").sort()).toEqual(Object.keys(client).sort());
  });
});
