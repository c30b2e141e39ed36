import { lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/client/stdio";
import * as toml from "smol-toml";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SKILL } from "../../src/mcp/guide.ts";
import { Shell } from "../cli/shell.ts";
import { Assistant } from "./support.ts";

const shell = new Shell();
Object.assign(shell.env, {
  HOME: shell.dir,
  CLAUDE_CONFIG_DIR: undefined,
  CODEX_HOME: undefined,
  XDG_CACHE_HOME: process.env.XDG_CACHE_HOME || join(homedir(), ".cache"),
});

const at = (path: string) => join(shell.dir, path);
const read = (path: string) => readFileSync(at(path), "utf8");
const tokens = async () => (await shell.json("postern token list")).tokens;

async function install(client: string) {
  const { status, stdout, stderr } = await shell.operate("me", `mcp install ${client}`);
  expect(status, stderr).toBe(0);
  return { ...JSON.parse(stdout), stderr };
}

/** Starts the server as the assistant would, from its entry alone. */
async function expectToServe(entry: StdioServerParameters): Promise<void> {
  const assistant = await Assistant.over(new StdioClientTransport(entry), "2025-11-25");
  const { aid } = await assistant.call("node_status");
  await assistant.client.close();
  expect(aid).toBe(shell.env.ME);
}

beforeAll(() => shell.startNode("me"));
afterAll(() => shell.close());

describe("mcp install", () => {
  test("issues no token without a yes, or for a config that it cannot read", async () => {
    expect((await shell.run("postern mcp install claude-code")).stderr).toContain("needs a yes");
    shell.write(".claude.json", '{"half":');
    expect(await shell.operate("me", "mcp install claude-code")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(".claude.json: is not valid JSON"),
    });
    expect(read(".claude.json")).toBe('{"half":');
    expect(await tokens()).toEqual([]);
  });

  test("gives Claude Code a working server, the skill and one owner-only token, and offers the lock", async () => {
    shell.write(".claude.json", { numStartups: 3, mcpServers: { other: { command: "other" } } });
    const { token_file, stderr } = await install("claude-code");
    await install("claude-code");
    const { mcpServers, numStartups } = JSON.parse(read(".claude.json"));
    expect([numStartups, mcpServers.other]).toEqual([3, { command: "other" }]);
    expect(read(".claude.json")).not.toContain(readFileSync(token_file, "utf8").trim());
    expect(read(".claude/skills/postern/SKILL.md")).toBe(SKILL);
    expect(statSync(token_file).mode & 0o777).toBe(0o600);
    expect(await tokens()).toHaveLength(1);
    expect(stderr).toContain("postern keys lock");
    await expectToServe(mcpServers.postern);
  });

  test("writes Codex's config through its link, with its mode and comments", async () => {
    mkdirSync(at(".codex"));
    symlinkSync(shell.write("dotfile.toml", '# mine\nmodel = "m"\n', 0o640), at(".codex/config.toml"));
    await install("codex");
    expect(lstatSync(at(".codex/config.toml")).isSymbolicLink()).toBe(true);
    expect(statSync(at("dotfile.toml")).mode & 0o777).toBe(0o640);
    expect(read("dotfile.toml")).toMatch(/^# mine\nmodel = "m"\n/);
    expect(read(".agents/skills/postern/SKILL.md")).toBe(SKILL);
    await expectToServe(JSON.parse(JSON.stringify(toml.parse(read("dotfile.toml")))).mcp_servers.postern);
  });

  test("makes Cursor's config, and replaces a token that was revoked", async () => {
    await install("cursor");
    const { name } = (await tokens()).find(({ name }: { name: string }) => name.includes("cursor"));
    await shell.out(`postern token revoke ${name}`);
    await install("cursor");
    await expectToServe(JSON.parse(read(".cursor/mcp.json")).mcpServers.postern);
  });

  test("is needed: the server never falls back on the owner key", async () => {
    expect(await shell.run("postern mcp")).toEqual({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining("postern mcp install"),
    });
  });
});

describe("keys lock", () => {
  const PHRASE = "open sésame";
  const knowing = { POSTERN_PASSPHRASE: PHRASE };
  const keys = () => shell.out('cat "$POSTERN_HOME"/ids/*/owner.key "$POSTERN_HOME"/admin-keys/*.key');
  let plain: string;

  test("changes nothing without a passphrase, with a short one, or with two that differ", async () => {
    plain = await keys();
    expect((await shell.run("postern keys lock")).stderr).toContain("POSTERN_PASSPHRASE");
    expect((await shell.run("postern keys lock", { POSTERN_PASSPHRASE: "short" })).stderr).toContain(
      "at least 8",
    );
    expect((await shell.onTerminal("postern keys lock", `${PHRASE}\nanother one\n`)).stdout).toContain(
      "differ",
    );
    expect(await keys()).toBe(plain);
  });

  test("leaves an assistant its tools, and a shell without the passphrase no authority", async () => {
    expect((await shell.onTerminal("postern keys lock", `${PHRASE}\n${PHRASE}\n`)).status).toBe(0);
    expect(await keys()).toMatch(/^(locked\.\S+\n){2}$/);
    const attempts = await Promise.all([
      shell.run("postern token list"),
      shell.run("postern id new intruder"),
      shell.operate("me", "inbound policy open"),
      shell.run("postern keys unlock"),
    ]);
    for (const attempt of attempts)
      expect(attempt).toMatchObject({ status: 1, stderr: expect.stringContaining("is locked") });
    expect((await shell.run("postern token list", { POSTERN_PASSPHRASE: "a guess" })).stderr).toContain(
      "does not unlock",
    );
    await expectToServe(JSON.parse(read(".claude.json")).mcpServers.postern);
  });

  test("serves the operator who has the passphrase, and locks new and rotated keys too", async () => {
    expect((await shell.onTerminal("postern token list", `${PHRASE}\n`)).stdout).toContain("mcp-codex");
    await shell.out("postern id new second", knowing);
    const rotation = await shell.onTerminal(
      `POSTERN_PASSPHRASE='${PHRASE}' postern --id second id rotate --owner`,
      "yes\n",
    );
    expect(rotation.stdout).toContain("Rotated.");
    expect(await keys()).toMatch(/^(locked\.\S+\n){3}$/);
  });

  test("is undone by keys unlock", async () => {
    expect((await shell.json("postern keys unlock", knowing)).unlocked).toHaveLength(3);
    expect((await keys()).split("\n")).toEqual(expect.arrayContaining(plain.split("\n")));
    expect((await shell.json("postern --id second token list")).tokens).toEqual([]);
  });
});
