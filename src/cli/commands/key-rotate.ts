// Replacing the node's own keys. Each new one is on disk here before the node hears of it.

import { existsSync, rmSync } from "node:fs";
import type { Command } from "commander";
import { patiently } from "../../client/backup.ts";
import { createSigner, randomId, randomSecret } from "../../protocol/crypto.ts";
import { type Health, secretFingerprint } from "../../protocol/health.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { MINUTE_MS } from "../../protocol/time.ts";
import { UsageError } from "../arguments.ts";
import { askToConfirm } from "../confirm.ts";
import { prepareFolder } from "../deploy-folder.ts";
import { createPrivate, writePrivate } from "../files.ts";
import { adminKeyPath, asStored, changeSettings, readSettings } from "../home.ts";
import { reloadLocalNode } from "../local-process.ts";
import type { NodeSecrets } from "../node-secrets.ts";
import { localFolder, secretsIn, secretsOf } from "../node-secrets.ts";
import { chooseNode, healthOf } from "../nodes.ts";
import { asJson, counted, hint, print } from "../output.ts";
import { type AdminSession, asNodeAdmin } from "../session.ts";
import { putSecrets } from "../wrangler.ts";

/** Objects may run on with the old secrets for five minutes. */
const SETTLING_MS = 6 * MINUTE_MS;

interface Target {
  node: string;
  folder: string;
  secrets: NodeSecrets;
}

const save = (folder: string, secrets: NodeSecrets) => writePrivate(secretsIn(folder), asJson(secrets));

const untilItShows = (node: string, shows: (health: Health) => boolean, otherwise: string) =>
  patiently(async () => {
    if (!shows(await healthOf(node))) throw new Refusal("unavailable", otherwise);
  }, MINUTE_MS);

/** Another Worker that got these secrets would lose its content, so a harmless one goes first. */
async function checkIsTheWorker({ node, folder }: Target): Promise<void> {
  if (folder === localFolder()) return;
  const deployed = prepareFolder(folder);
  const mark = randomId();
  putSecrets(deployed, { POSTERN_MARK: mark });
  const otherwise = `${node} is not the Worker that ${deployed.config} names in this account. No key was changed.`;
  await untilItShows(node, (health) => health.mark === mark, otherwise);
}

/** Only the change is sent, since the rest of the file may be older than the Worker's. */
async function apply(
  { node, folder, secrets }: Target,
  change: Partial<NodeSecrets>,
  shows: (health: Health) => boolean,
) {
  save(folder, { ...secrets, ...change });
  if (folder === localFolder()) reloadLocalNode();
  else putSecrets(prepareFolder(folder), { ...change, POSTERN_MARK: null });
  await untilItShows(node, shows, `${node} has not taken up the change. Run the same command again.`);
}

async function rewrapAll(admin: AdminSession, fingerprint: string): Promise<number> {
  let count = 0;
  for (let after: number | undefined = 0; after !== undefined; ) {
    const input: { fingerprint: string; after: number } = { fingerprint, after };
    const { rewrapped, next } = await patiently(() => admin.run("secret.rewrap", input), SETTLING_MS);
    count += rewrapped;
    after = next;
  }
  return count;
}

async function rotateNodeSecret(target: Target, { ledger }: Health): Promise<void> {
  const { node, folder, secrets: old } = target;
  const admin = await asNodeAdmin(node);
  await admin.confirm(`Replace the node secret of ${node}, and wrap every key on it under the new one.`);
  await checkIsTheWorker(target);
  // A previous secret in the file means that an earlier run was interrupted, and this one finishes it.
  const during = {
    POSTERN_NODE_SECRET: old.POSTERN_PREVIOUS_NODE_SECRET ? old.POSTERN_NODE_SECRET : randomSecret(),
    POSTERN_PREVIOUS_NODE_SECRET: old.POSTERN_PREVIOUS_NODE_SECRET ?? old.POSTERN_NODE_SECRET,
    POSTERN_LEDGER_ID: ledger,
  };
  const { POSTERN_PREVIOUS_NODE_SECRET: _, ...after } = { ...old, ...during };
  const fingerprint = secretFingerprint(after.POSTERN_NODE_SECRET);
  if (folder !== localFolder())
    changeSettings({ deployments: { ...readSettings().deployments, [fingerprint]: node } });
  await apply(target, during, (health) => health.secret_fingerprint === fingerprint);
  hint("The node has both secrets. Wrapping its keys under the new one…");
  const rewrapped = await rewrapAll(admin, fingerprint);
  // The local node forgets the old secret when it next starts; nothing is wrapped under it now.
  if (folder !== localFolder()) putSecrets(prepareFolder(folder), { POSTERN_PREVIOUS_NODE_SECRET: null });
  save(folder, after);
  print({ node, secret_fingerprint: fingerprint, rewrapped }, () => [
    `The node has a new secret, which wraps the keys of ${counted(rewrapped, "object")}.`,
  ]);
}

/** The old key is not needed, so this also replaces one that was lost. */
async function rotateAdminKey(target: Target, { admin_key: old, secret_fingerprint }: Health): Promise<void> {
  const { node, secrets } = target;
  if (secretFingerprint(secrets.POSTERN_NODE_SECRET) !== secret_fingerprint)
    throw new Refusal(
      "conflict",
      "A change of secret is unfinished. First run: postern keys rotate --node-secret",
    );
  const change = `Replace the admin key of ${node}. The present one stops working.`;
  if (existsSync(adminKeyPath(old))) await (await asNodeAdmin(node)).confirm(change);
  else await askToConfirm(change, adminKeyPath(old));
  await checkIsTheWorker(target);
  const key = randomSecret();
  const { publicKey } = createSigner(key);
  createPrivate(adminKeyPath(publicKey), asStored(key));
  await apply(target, { POSTERN_ADMIN_KEY: publicKey }, ({ admin_key }) => admin_key === publicKey);
  rmSync(adminKeyPath(old), { force: true });
  print({ node, admin_key: publicKey }, () => `The node's admin key is now ${adminKeyPath(publicKey)}`);
}

export function keyRotateCommand(keys: Command): void {
  keys
    .command("rotate")
    .description("★ Replace the node's admin key or its secret; for an identity's keys, see id rotate")
    .option("--admin", "the admin key")
    .option("--node-secret", "the secret that wraps every key on the node")
    .action(async ({ admin, nodeSecret }: { admin?: boolean; nodeSecret?: boolean }) => {
      if (!admin === !nodeSecret) throw new UsageError("Give either --admin or --node-secret.");
      const node = chooseNode();
      const health = await healthOf(node);
      await (admin ? rotateAdminKey : rotateNodeSecret)({ node, ...secretsOf(node, health) }, health);
      hint("Earlier exports lack the new key. Run: postern keys export FILE");
    });
}
