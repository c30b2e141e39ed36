import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { jsonObject } from "../../protocol/a2a.ts";
import { tokenFilesOf } from "../../protocol/config-rules.ts";
import type { JsonObject } from "../../protocol/json.ts";
import { isLocalService, parseUnixUrl } from "../../protocol/local-service.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { isLoopback } from "../../protocol/url-guard.ts";
import { fullName } from "../agents.ts";
import { UsageError } from "../arguments.ts";
import { confirmAndApply } from "../changes.ts";
import { readJson, writePrivate } from "../files.ts";
import { asJson, hint, print, shellWord } from "../output.ts";
import { asIdentity, type IdentitySession } from "../session.ts";
import { readToken, tokenPath } from "../token-file.ts";

/** Sends the token in each of `tokenFiles`; for any other that the config names, the node keeps its own. */
function apply(me: IdentitySession, config: JsonObject, tokenFiles: string[], folder: string): Promise<void> {
  const tokens = Object.fromEntries(tokenFiles.map((file) => [file, readToken(tokenPath(file, folder))]));
  return confirmAndApply(me, `Change the config of ${fullName(me.aid)}:`, (dry_run) =>
    me.run("config.apply", { config, tokens, dry_run }),
  );
}

async function adviseListener(me: IdentitySession, path: string): Promise<void> {
  const { capabilities } = (await me.run("config.show", {})).modules.service;
  const needsListener = (url: string) =>
    isLoopback(new URL(me.node)) ? parseUnixUrl(url) : isLocalService(url);
  const local = capabilities.filter(({ url }) => needsListener(url)).map(({ id }) => id);
  if (local.length > 0)
    hint(
      `To serve ${local.join(", ")}, keep this running: ${me.command(`listen --serve ${shellWord(path)}`)}`,
    );
}

async function applyFile(path: string): Promise<void> {
  const me = asIdentity();
  const config = readJson(path, jsonObject);
  const folder = dirname(path);
  const named = tokenFilesOf(config);
  const absent = named.filter((file) => !existsSync(tokenPath(file, folder)));
  const stored = absent.length > 0 ? tokenFilesOf(await me.run("config.show", {})) : [];
  const kept = absent.filter((file) => stored.includes(file));
  for (const file of kept)
    hint(`There is no ${tokenPath(file, folder)} here, so the node keeps the token it has.`);
  const toRead = named.filter((file) => !kept.includes(file));
  await apply(me, config, toRead, folder);
  await adviseListener(me, path);
}

async function edit(): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || (process.stdin.isTTY ? "vi" : undefined);
  if (!editor) throw new UsageError("There is no terminal to edit on. Use: postern config apply FILE");
  const me = asIdentity();
  const current = await me.run("config.show", {});
  const draft = join(mkdtempSync(join(tmpdir(), "postern-")), "config.json");
  writePrivate(draft, asJson(current));
  try {
    const { status } = spawnSync(`${editor} ${shellWord(draft)}`, { shell: true, stdio: "inherit" });
    if (status !== 0) throw new Refusal("bad_request", `${editor} failed; nothing was changed.`);
    const config = readJson(draft, jsonObject);
    const added = tokenFilesOf(config).filter((file) => !tokenFilesOf(current).includes(file));
    await apply(me, config, added, ".");
  } catch (error) {
    hint(`Your edit is kept. Apply it later with: ${me.command(`config apply ${shellWord(draft)}`)}`);
    throw error;
  }
  rmSync(dirname(draft), { recursive: true });
}

export function configCommands(program: Command): void {
  const config = program.command("config").description("Put services behind an identity, and set its limits");

  config
    .command("show")
    .description("Show the config, with its defaults filled in")
    .action(async () => print(await asIdentity().run("config.show", {})));

  config
    .command("apply")
    .description("★ Change the config, live; top-level keys that the file leaves out stay as they are")
    .argument("<file>", "JSON; a token_file in it is read here, relative to this file")
    .action(applyFile);

  config.command("edit").description("★ Change the config in $EDITOR").action(edit);
}
