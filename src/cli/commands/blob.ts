import { existsSync, writeFileSync } from "node:fs";
import type { Command } from "commander";
import { fetchPart } from "../../client/files.ts";
import type { StoredFileView } from "../../operations/files.ts";
import type { Part } from "../../protocol/a2a.ts";
import { credits } from "../../protocol/authorization.ts";
import { sha256 } from "../../protocol/crypto.ts";
import {
  claimsOf,
  FILE_ID_PATTERN,
  FREE_DAYS,
  isFilePart,
  linkPart,
  MAX_FILE_BYTES,
  MAX_RENT_DAYS,
  safeFileName,
} from "../../protocol/files.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { ownRoleIn, type TaskRole } from "../../protocol/task-state.ts";
import { UsageError, wholeNumber } from "../arguments.ts";
import { sizeText, withProgress } from "../attachments.ts";
import { aboutFile, readBytes } from "../files.ts";
import { hint, print, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asIdentity, type IdentitySession } from "../session.ts";
import { sideOption } from "../task-view.ts";

const FILE_HELP = "a file's id or link";
const FILES_PER_PAGE = 200;

async function partsNamedBy(me: IdentitySession, reference: string, role?: TaskRole): Promise<Part[]> {
  const isLink = URL.canParse(reference);
  if (isLink || FILE_ID_PATTERN.test(reference)) {
    const file = await me.run("blob.get", { file: reference }).catch((error: unknown) => {
      if (!(isLink && error instanceof Refusal && error.code === "not_found")) throw error;
    });
    if (file?.url && file.sha256) return [linkPart({ ...file, url: file.url, sha256: file.sha256 })];
    if (!isLink) throw new Refusal("conflict", `${reference} has not arrived whole yet.`);
    return [{ url: reference }];
  }
  const task = await me.run("task.get", { id: reference, role });
  const ownRole = ownRoleIn(task);
  const theirs = task.history?.filter(({ role }) => role !== ownRole) ?? [];
  const parts = [...theirs, ...(ownRole === "ROLE_USER" ? (task.artifacts ?? []) : [])].flatMap(
    ({ parts }) => parts,
  );
  if (!parts.some(isFilePart)) throw new Refusal("not_found", `The other side sent no file in ${task.id}.`);
  return parts.filter(isFilePart);
}

/** Behind its hash, a sender's name can be none that a tool would act on, and it replaces nothing. */
function saveHere(bytes: Uint8Array, digest: string, name: string | undefined): string {
  const path = `${digest.slice(0, 12)}-${safeFileName(name)}`;
  if (!existsSync(path)) aboutFile(path, () => writeFileSync(path, bytes, { flag: "wx", mode: 0o600 }));
  else if (sha256(readBytes(path, MAX_FILE_BYTES)) !== digest)
    throw new Refusal("conflict", `${path} is there already, with other content. Move it, or give -o PATH.`);
  return path;
}

async function get(reference: string, { output, role }: { output?: string; role?: TaskRole }): Promise<void> {
  if (output === "-" && process.stdout.isTTY) throw new UsageError("A file is not printed to a terminal.");
  const me = asIdentity();
  const parts = await partsNamedBy(me, reference, role);
  if (output && parts.length > 1)
    throw new UsageError(
      `-o names one file, and the task has ${parts.length}. Leave it out to save them all.`,
    );

  const files: { path: string; size: number; sha256: string }[] = [];
  for (const part of parts) {
    const bytes = await withProgress("Fetching", part.filename, (onProgress) =>
      fetchPart(part, { me, node: me.node, onProgress }),
    ).catch((error: unknown) => {
      // One file that is gone must not cost the others.
      if (parts.length === 1 || !(error instanceof Refusal)) throw error;
      hint(`postern: ${safeFileName(part.filename)}: ${error.message}`);
      process.exitCode = 1;
    });
    if (!bytes) continue;
    if (part.url && !claimsOf(part)?.sha256)
      hint("The link came with no SHA-256, so the file was not checked.");
    if (output === "-") return void process.stdout.write(bytes);
    if (output) aboutFile(output, () => writeFileSync(output, bytes, { mode: 0o600 }));
    const digest = sha256(bytes);
    files.push({
      path: output ?? saveHere(bytes, digest, part.filename),
      size: bytes.length,
      sha256: digest,
    });
  }
  print({ files }, () => files.map(({ path, size }) => `Saved ${path} (${sizeText(size)}).`));
}

const described = ({ id, name, size }: StoredFileView): string => `${id} (${name}, ${sizeText(size)})`;

async function list({ limit }: { limit: number }): Promise<void> {
  const me = asIdentity();
  const files = await newest(limit, FILES_PER_PAGE, async (page) => {
    const { files: items, next } = await me.run("blob.list", page);
    return { items, next };
  });
  const rows = files.map(({ id, name, size, pool, url, expires_at }) => ({
    file: id,
    name,
    size: sizeText(size),
    pool,
    until: url ? expires_at : "(still arriving)",
  }));
  print({ files }, () => table(rows, "No files are stored."));
}

async function usage(): Promise<void> {
  print(await asIdentity().run("blob.usage", {}), ({ pools, free_days, mib_days_per_credit }) => [
    ...table(
      pools.map(({ pool, files, bytes, limit }) => ({
        pool,
        files,
        used: sizeText(bytes),
        of: sizeText(limit),
      })),
      "",
    ),
    `${free_days} days are free; after that, 1 credit pays for ${mib_days_per_credit} MiB for a day.`,
  ]);
}

async function extend(file: string, { days }: { days: number }): Promise<void> {
  const me = asIdentity();
  const offer = await me.run("blob.extend", { file, days, dry_run: true });
  await me.confirm(`Pay ${credits(offer.rent)} to keep ${described(offer)} until ${offer.expires_at}.`);
  print(
    await me.run("blob.extend", { file: offer.id, days }),
    ({ id, rent, expires_at }) => `Paid ${credits(rent)}. ${id} is kept until ${expires_at}.`,
  );
}

async function remove(file: string): Promise<void> {
  const me = asIdentity();
  const stored = await me.run("blob.get", { file });
  await me.confirm(`Delete ${described(stored)}.`);
  print(await me.run("blob.delete", { file: stored.id }), ({ deleted }) => `Deleted ${deleted}.`);
}

export function blobCommands(program: Command): void {
  const blob = program.command("blob").description("The files that the identity has sent and received");
  blob
    .command("get")
    .description("Save a file, or every file that the other side sent in a task, and check its SHA-256")
    .argument("<file>", `${FILE_HELP}, or a task's id`)
    .option("-o, --output <path>", "write here, not to HASH-NAME in this folder; - is standard output")
    .addOption(sideOption())
    .action(get);
  blob
    .command("list")
    .description("List the stored files, newest first")
    .addOption(limitOption(50))
    .action(list);
  blob.command("usage").description("Show how much room the files take").action(usage);
  blob
    .command("extend")
    .description("★ Pay rent to keep a file longer; with an agent's token, within the agent limits")
    .argument("<file>", FILE_HELP)
    .option("--days <count>", "how much longer", wholeNumber(1, MAX_RENT_DAYS), FREE_DAYS)
    .action(extend);
  blob
    .command("revoke")
    .description("End a file's link; copies that were already made stay where they are")
    .argument("<file>", FILE_HELP)
    .action(async (file: string) =>
      print(await asIdentity().run("blob.revoke", { file }), ({ id }) => `The old link to ${id} is dead.`),
    );
  blob.command("rm").description("★ Delete a file").argument("<file>", FILE_HELP).action(remove);
}
