// Moving a home's keys, and its nodes' secrets, to another machine.

import { existsSync, statSync } from "node:fs";
import { dirname, relative, sep } from "node:path";
import type { Command } from "commander";
import * as z from "zod";
import { toBytes } from "../../protocol/bytes.ts";
import { canonicalJson, parseJson } from "../../protocol/json.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { isoTime } from "../../protocol/time.ts";
import { validate } from "../../protocol/validate.ts";
import { portableConfig, rememberFolder } from "../deploy-folder.ts";
import { createPrivate, readText } from "../files.ts";
import { asStored, changeSettings, filesIn, homePath, readKey, readSettings, settings } from "../home.ts";
import { localFolder, SECRETS_FILE, secretFolders, secretsIn } from "../node-secrets.ts";
import { counted, hint, print } from "../output.ts";
import { newPassphrase, passphraseOf } from "../passphrase.ts";
import { readSealed, refuseToReplace, writeSealed } from "../sealed-file.ts";

/** The last two hold sealing keys, and a vendor's keys for the hosts that it negotiates with. */
const KEY_FOLDERS = ["ids", "admin-keys", "seal", "anp/hosts"];

const pathInHome = z
  .string()
  .regex(/^(ids|admin-keys|seal|anp|local|deploy(-\d+)?)(\/\w[\w.-]*|\/-[\w.-]*)+$/);
const exportedFile = z.object({ path: pathInHome, text: z.string() });
type ExportedFile = z.infer<typeof exportedFile>;

const isKey = (path: string): boolean => path.endsWith(".key");
const isSecret = (path: string): boolean => /[./]key$|\/(own|secrets)\.json$/.test(path);

/** Keys leave unlocked, since the file has a passphrase of its own. A folder outside the home arrives inside it. */
function filesToExport(): ExportedFile[] {
  const own = filesIn(KEY_FOLDERS).map((file) => ({
    path: relative(homePath(), file).replaceAll(sep, "/"),
    text: isKey(file) ? readKey(file) : readText(file),
  }));
  const deployed = secretFolders().filter((folder) => folder !== localFolder());
  const nodes = secretFolders().flatMap((folder) => {
    const number = deployed.indexOf(folder) + 1;
    const into = ["local", "deploy"][number] ?? `deploy-${number}`;
    const secrets = { path: `${into}/${SECRETS_FILE}`, text: readText(secretsIn(folder)) };
    return number === 0
      ? [secrets]
      : [secrets, { path: `${into}/wrangler.toml`, text: portableConfig(folder) }];
  });
  // What an interrupted command left under a hidden name is not worth moving.
  return [...own, ...nodes].filter(({ path }) => !path.includes("/."));
}

const noteExport = () => changeSettings({ keys_exported_at: Date.now() });

/** For `doctor`: what losing this machine would lose, if anything. */
export function unexportedKeys(): string | undefined {
  const files = [...filesIn(KEY_FOLDERS), ...secretFolders().map(secretsIn)].filter(isSecret);
  const { keys_exported_at: exportedAt } = readSettings();
  const newer = files.filter((file) => Math.floor(statSync(file).mtimeMs) > (exportedAt ?? 0));
  if (newer.length === 0) return undefined;
  const state = exportedAt
    ? `${newer[0]} has changed since the keys were exported at ${isoTime(exportedAt)}`
    : "The keys have never been exported, so they are lost with this machine";
  return `${state}. Run: postern keys export FILE`;
}

async function exportKeys(file: string): Promise<void> {
  refuseToReplace(file);
  const files = filesToExport();
  if (files.length === 0) throw new Refusal("not_found", `${homePath()} has no keys.`);
  const passphrase = newPassphrase("A passphrase for the file: ", "Nothing was exported");
  const { node, identity, local_port, deployments } = readSettings();
  const frames = [{ node, identity, local_port, deployments }, ...files];
  await writeSealed(
    file,
    "keys",
    passphrase,
    frames.map((frame) => toBytes(JSON.stringify(frame))),
  );
  noteExport();
  const keys = files.map(({ path }) => path).filter(isSecret);
  print({ file, keys }, () => `Exported ${counted(keys.length, "key")} to ${file}`);
  hint("Keep it, and its passphrase, away from this machine.");
}

function differs({ path, text }: ExportedFile): boolean {
  const here = homePath(path);
  if (!existsSync(here) || !isSecret(path)) return false;
  if (path.endsWith(".json"))
    return canonicalJson(parseJson(readText(here))) !== canonicalJson(parseJson(text));
  return readKey(here) !== text;
}

function importKeys(file: string): void {
  const [first, ...rest] = Array.from(
    readSealed(file, "keys", () => passphraseOf(file)),
    (frame) => parseJson(frame),
  );
  const [theirs, files] = [validate(settings, first), validate(z.array(exportedFile), rest)];
  const clash = files.find(differs);
  if (clash) {
    throw new Refusal(
      "conflict",
      `Nothing was imported: ${homePath(clash.path)} holds another key, and no key is ever replaced.\n` +
        "Import into a new home: POSTERN_HOME=DIR postern keys import FILE",
    );
  }
  const hadNothingElse = unexportedKeys() === undefined;
  const added = files.filter(({ path, text }) =>
    createPrivate(homePath(path), isKey(path) ? asStored(text) : text),
  );
  for (const { path } of files) if (/^deploy.*\.json$/.test(path)) rememberFolder(dirname(homePath(path)));
  const ours = readSettings();
  changeSettings({ ...theirs, ...ours, deployments: { ...theirs.deployments, ...ours.deployments } });
  if (hadNothingElse) noteExport();
  const keys = added.map(({ path }) => path).filter(isSecret);
  print({ home: homePath(), keys }, () => `Imported ${counted(keys.length, "key")} into ${homePath()}`);
  hint(
    "If the node still serves: postern login URL. If not: postern up --detach or postern deploy, then postern restore FILE",
  );
}

export function keyExportCommands(keys: Command): void {
  keys
    .command("export")
    .description("Write the owner keys, the admin keys and the node secrets to a file, under a passphrase")
    .argument("<file>", "a new file")
    .action(exportKeys);
  keys
    .command("import")
    .description("Add the keys of an export to this home; none is ever replaced")
    .argument("<file>", "what keys export wrote")
    .action(importKeys);
}
