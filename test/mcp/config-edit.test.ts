import * as toml from "smol-toml";
import { describe, expect, test } from "vitest";
import { withServer } from "../../src/cli/mcp/config-edit.ts";

const launch = { command: 'C:\\a "b"\\node', args: ["mcp"], env: { POSTERN_HOME: "/home" } };

describe("a JSON config", () => {
  test("keeps its comments, numbers, tabs, line ends and byte-order mark", () => {
    const start =
      '\ufeff{\r\n\t// mine\r\n\t"id": 12345678901234567890,\r\n\t"mcpServers": {\r\n\t\t"other": {}';
    const edited = withServer("json", `${start}\r\n\t}\r\n}\r\n`, launch);
    expect(edited.startsWith(`${start},\r\n\t\t"postern": {\r\n\t\t\t"type": "stdio"`)).toBe(true);
    expect(edited).not.toMatch(/[^\r]\n/);
    expect(withServer("json", edited, launch)).toBe(edited);
  });

  test.each([
    [
      { command: "old", timeout: 9, env: { MINE: "1" } },
      { timeout: 9, env: { MINE: "1", ...launch.env } },
    ],
    [{ type: "http", url: "https://example.com/mcp" }, {}],
  ])("updates the earlier entry %j", (postern, kept) => {
    expect(JSON.parse(withServer("json", JSON.stringify({ mcpServers: { postern } }), launch))).toEqual({
      mcpServers: { postern: { type: "stdio", ...launch, ...kept } },
    });
  });
});

describe("a TOML config", () => {
  const mine = '# mine\nmodel = "m" # why\nsince = 2027-01-01\n\n[mcp_servers.other]\ncommand = "o"\n';

  test.each([mine, `\ufeff${mine.replaceAll("\n", "\r\n")}`, ""])(
    "%j is only added to, and once",
    (saved) => {
      const edited = withServer("toml", saved, launch);
      expect(edited.startsWith(saved)).toBe(true);
      expect(toml.parse(edited.trim())).toMatchObject({ mcp_servers: { postern: launch } });
      expect(withServer("toml", edited, launch)).toBe(edited);
    },
  );

  test("keeps what its user added to an earlier entry, and the comments around it", () => {
    const earlier =
      '[mcp_servers."postern"]\ncommand = "old"\nstartup_timeout_ms = 9\ntool_timeout_sec = 9.0\n' +
      '[mcp_servers.postern.env]\nMINE = "1"\n';
    const edited = withServer(
      "toml",
      `${earlier}\n# the next one\n[mcp_servers.postern-2]\ncommand = "x"\n`,
      launch,
    );
    expect(edited).toContain('# the next one\n[mcp_servers.postern-2]\ncommand = "x"\n');
    expect(edited).toContain("startup_timeout_ms = 9\ntool_timeout_sec = 9.0\n");
    expect(toml.parse(edited)).toMatchObject({ mcp_servers: { postern: { ...launch, env: { MINE: "1" } } } });
  });
});

test.each([
  ["json", '{\n"a": }', "line 2"],
  ["json", "[]", "mcpServers"],
  ["json", '{"mcpServers": []}', "mcpServers"],
  ["json", "{\0}\0", "UTF-16"],
  ["toml", "a = 1\nb = ", "line 2"],
  ["toml", 'mcp_servers = { other = { command = "o" } }', "inline"],
  ["toml", '[mcp_servers]\npostern = { command = "old" }', "inline"],
] as const)("the %s config %j is refused with its cause", (format, saved, cause) => {
  expect(() => withServer(format, saved, launch)).toThrow(cause);
});
