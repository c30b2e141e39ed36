// The folder that a node is deployed from: a checkout, or one that `init` writes.

import { appendFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse, stringify, type TomlTable } from "smol-toml";
import { PACKAGE_ROOT } from "../local/package.ts";
import { Refusal } from "../protocol/refusal.ts";
import { readText, writePrivate } from "./files.ts";
import { changeSettings, homePath, readSettings } from "./home.ts";
import { ensureNodeSecrets, type NodeSecrets, SECRETS_FILE, secretsIn } from "./node-secrets.ts";
import { shellWord } from "./output.ts";

const GENERATED = "# Written by postern init.";
const HEADER = `${GENERATED} Each run refreshes the keys that Postern needs, and keeps the name and any others.`;

export interface DeployFolder {
  dir: string;
  config: string;
  secretsFile: string;
  secrets: NodeSecrets;
}

const configIn = (dir: string): string => join(dir, "wrangler.toml");

const isGenerated = (dir: string): boolean =>
  existsSync(configIn(dir)) && readText(configIn(dir)).startsWith(GENERATED);

const isPackage = (dir: string): boolean =>
  existsSync(dir) && realpathSync(dir) === realpathSync(PACKAGE_ROOT);

function readConfig(dir: string): TomlTable {
  try {
    return parse(readText(configIn(dir)));
  } catch (error) {
    throw new Refusal("bad_request", `${configIn(dir)}: ${(error as Error).message}`);
  }
}

/** Derived from the package's own config, so that a new binding reaches every node with its next deploy. */
function writeConfig(dir: string): void {
  if (existsSync(configIn(dir)) && !isGenerated(dir)) {
    throw new Refusal(
      "conflict",
      `${configIn(dir)} is another project's. Name a new folder: postern init DIR`,
    );
  }
  const needed = readConfig(PACKAGE_ROOT);
  const existing = isGenerated(dir) ? readConfig(dir) : {};
  const main = join(PACKAGE_ROOT, String(needed.main));
  // The script is the package's, and what it builds goes in this folder.
  const build = { command: `node ${shellWord(join(PACKAGE_ROOT, "bin/browser-assets.js"))}`, cwd: dir };
  const { name, workers_dev } = { ...needed, ...existing };
  const config = { ...existing, ...needed, name, workers_dev, main, build };
  writePrivate(configIn(dir), `${HEADER}\n${stringify(config).trim()}`);
}

function ignoreInGit(dir: string): void {
  const path = join(dir, ".gitignore");
  const listed = existsSync(path) ? readText(path).split(/\r?\n/) : [];
  const missing = [SECRETS_FILE, ".wrangler/"].filter((entry) => !listed.includes(entry));
  if (missing.length > 0) appendFileSync(path, `${listed.length > 0 ? "\n" : ""}${missing.join("\n")}\n`);
}

/** What another machine needs to deploy to the same Worker. Its next `deploy` refreshes the rest. */
export const portableConfig = (dir: string): string =>
  `${HEADER}\n${stringify(existsSync(configIn(dir)) ? readConfig(dir) : {}).trim()}`;

/** So that the node's secrets are found from any folder, and exported with the keys. */
export const rememberFolder = (dir: string): void =>
  changeSettings({ deploy_folders: [...new Set([...(readSettings().deploy_folders ?? []), dir])] });

export const DIR_HELP = "default: this folder if it is a checkout or init wrote it, else deploy/ in the home";

export function prepareFolder(named: string | undefined): DeployFolder {
  const dir = resolve(named ?? (isPackage(".") || isGenerated(".") ? "." : homePath("deploy")));
  if (isPackage(dir) && dir.includes("node_modules")) {
    throw new Refusal(
      "conflict",
      `An upgrade would delete secrets kept in ${dir}. Name a folder: postern init DIR`,
    );
  }
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (!isPackage(dir)) writeConfig(dir);
  ignoreInGit(dir);
  rememberFolder(dir);
  const secretsFile = secretsIn(dir);
  return { dir, config: configIn(dir), secretsFile, secrets: ensureNodeSecrets(secretsFile) };
}
