import type { Command } from "commander";
import {
  backUpIdentity,
  backUpNode,
  checkRestorable,
  declareRestores,
  restoreObjects,
} from "../../client/backup.ts";
import { identityClient } from "../../client/client.ts";
import { asOperator } from "../../client/credentials.ts";
import { randomId } from "../../protocol/crypto.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { isoTime } from "../../protocol/time.ts";
import { globals, UsageError } from "../arguments.ts";
import { sizeText } from "../attachments.ts";
import { type Label, openBackup, writeBackup } from "../backup-file.ts";
import { homeIdentities, identityWithAid, moveIdentity, ownerKeyPath, readKey } from "../home.ts";
import { secretsOf } from "../node-secrets.ts";
import { chooseNode, healthOf, storedNode } from "../nodes.ts";
import { counted, hint, print, shellWord } from "../output.ts";
import { newPassphrase } from "../passphrase.ts";
import { refuseToReplace } from "../sealed-file.ts";
import { advise, asIdentity, asNodeAdmin } from "../session.ts";

async function asCustodian(node: string) {
  const admin = await asNodeAdmin(node);
  const health = await healthOf(node);
  return { ...admin, ledger: health.ledger, proof: secretsOf(node, health).proof };
}

async function wholeNode() {
  const custodian = await asCustodian(chooseNode()).catch(
    advise({ forbidden: "An owner backs up one identity with: postern backup FILE --identity" }),
  );
  return { node: custodian.node, ledger: custodian.ledger, pages: backUpNode(custodian) };
}

async function oneIdentity() {
  const me = asIdentity();
  const { profile } = await me.run("identity.show", {});
  const identity = { aid: me.aid, name: profile.name };
  return {
    node: me.node,
    ledger: (await healthOf(me.node)).ledger,
    identity,
    pages: backUpIdentity(me, me.aid),
  };
}

async function backup(file: string, { identity }: { identity?: boolean }): Promise<void> {
  refuseToReplace(file);
  const { pages, ...source } = await (identity || globals.id ? oneIdentity() : wholeNode());
  const passphrase = newPassphrase("A passphrase for the backup: ", "Nothing was backed up");
  const label: Label = { id: randomId(), taken_at: isoTime(Date.now()), ...source };
  const written = await writeBackup(file, passphrase, label, pages);
  print({ file, ...label, ...written }, ({ objects, bytes }) => {
    const what = label.identity?.name ?? `${counted(objects, "object")} of ${label.node}`;
    return `Backed up ${what} to ${file} (${sizeText(bytes)}).`;
  });
  hint("It holds no owner key and no admin key. Keep those with: postern keys export FILE");
}

/** False if this home has no key that the restored identity accepts. */
async function declareAsOwner(node: string, aid: string): Promise<boolean> {
  const here = identityWithAid(aid);
  if (!here) return false;
  const ownerKey = readKey(ownerKeyPath(here.name));
  moveIdentity(here, storedNode(node));
  return declareRestores(identityClient(node, aid, asOperator(aid, ownerKey)), ownerKey).then(
    () => true,
    (error) =>
      error.code === "unauthorized" || error.code === "unknown_agent" ? false : Promise.reject(error),
  );
}

function checkFits({ identity, ledger }: Label, target: { ledger: string }): void {
  if (identity && !identityWithAid(identity.aid)) {
    throw new Refusal(
      "forbidden",
      `Only the owner moves ${identity.aid}, and its key is not in this home. Bring it with: postern keys import FILE`,
    );
  }
  if (!identity && ledger !== target.ledger) {
    throw new Refusal(
      "conflict",
      `The backup's credits are on the ledger ${ledger}, and this node's is ${target.ledger}.\n` +
        `Start the node with the secrets from: postern keys import FILE. Or set its POSTERN_LEDGER_ID to ${ledger}`,
    );
  }
}

async function restore(file: string): Promise<void> {
  const { contents, pages, ...label } = openBackup(file);
  const { id, taken_at, identity } = label;
  const custodian = await asCustodian(chooseNode());
  const { node, proof } = custodian;
  checkFits(label, custodian);
  await checkRestorable(custodian, contents, id);
  const aids = contents.flatMap(({ object }) => (object.kind === "identity" ? object.name : []));
  // A locked home asks for its passphrase before anything is written.
  for (const { name, aid } of homeIdentities()) if (aids.includes(aid)) readKey(ownerKeyPath(name));
  await custodian.confirm([
    `Restore ${identity?.aid ?? "the whole node"} to ${node}, as it was on ${label.node} at ${taken_at}.`,
    "What happened after that is lost. If the original still serves, the two will fork its evidence.",
  ]);

  if (identity) await custodian.run("identity.adopt", { proof, ...identity });
  const source = { backup: id, taken_at, moved_from: identity && label.node, contents, pages };
  await restoreObjects(custodian, source).catch((error) => {
    hint(`The restore is not finished. Run it again: postern restore ${shellWord(file)}`);
    throw error;
  });
  const declared: string[] = [];
  for (const aid of aids) if (await declareAsOwner(node, aid)) declared.push(aid);
  const undeclared = aids.filter((aid) => !declared.includes(aid));
  print({ node, taken_at, objects: contents.length, declared, undeclared }, () => [
    `Restored ${identity?.name ?? counted(contents.length, "object")} to ${node}, as of ${taken_at}.`,
  ]);
  if (undeclared.length > 0)
    hint(
      `This home could not sign for ${undeclared.length} of the identities. Their owners run: postern restore --declare`,
    );
  if (identity && label.node !== node)
    hint(`Now remove the original: postern --node ${label.node} id rm ${identity.aid}`);
}

async function declare(): Promise<void> {
  const me = asIdentity();
  if (!me.ownerKey)
    throw new Refusal("forbidden", "Only the owner key declares a restore, not POSTERN_TOKEN.");
  const { restores } = await me.run("restore.undeclared", {});
  if (restores.length > 0)
    await me.confirm(
      restores.map((one) => `Tell peers that at ${one.restored_at} it was put back to ${one.backup_at}.`),
    );
  const declared = await declareRestores(me, me.ownerKey);
  print({ aid: me.aid, declared }, () => `Declared ${counted(declared, "restore")}.`);
}

export function backupCommands(program: Command): void {
  program
    .command("backup")
    .description("Write everything that the node stores to a file, under a passphrase")
    .argument("<file>", "a new file")
    .option("--identity", "only the current identity, as --id also means; this needs only its owner key")
    .action(backup);

  program
    .command("restore")
    .description("★ Fill an empty node from a backup, or add an identity from its own")
    .argument("[file]", "what backup wrote")
    .option("--declare", "instead, sign as its owner the restore of this identity that the node's admin made")
    .action((file: string | undefined, options: { declare?: boolean }) => {
      if (!file === !options.declare) throw new UsageError("Give a backup's file, or --declare.");
      return file ? restore(file) : declare();
    });
}
