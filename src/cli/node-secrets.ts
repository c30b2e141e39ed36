// The secrets files that this home knows of: its local node's, and those of the folders that it deploys from.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { custodyProof } from "../protocol/backup.ts";
import { type Health, secretFingerprint } from "../protocol/health.ts";
import { Refusal } from "../protocol/refusal.ts";
import { SECRETS_FILE } from "./deploy-folder.ts";
import { ensureNodeSecrets, homePath, type NodeSecrets, readSettings } from "./home.ts";

export const localFolder = (): string => homePath("local");

export const secretsIn = (folder: string): string => join(folder, SECRETS_FILE);

export const secretFolders = (): string[] =>
  [localFolder(), ...(readSettings().deploy_folders ?? [])].filter((folder) => existsSync(secretsIn(folder)));

/** While the secret is being replaced, the node may run on either. */
export const secretInUse = (secrets: NodeSecrets, { secret_fingerprint }: Health): string | undefined =>
  [secrets.POSTERN_NODE_SECRET, secrets.POSTERN_PREVIOUS_NODE_SECRET].find(
    (secret) => secret && secretFingerprint(secret) === secret_fingerprint,
  );

export function secretsOf(node: string, health: Health) {
  for (const folder of secretFolders()) {
    const secrets = ensureNodeSecrets(secretsIn(folder));
    const secret = secretInUse(secrets, health);
    if (secret) return { folder, secrets, proof: custodyProof(secret, health.admin_key) };
  }
  throw new Refusal(
    "forbidden",
    `This needs the node secret of ${node}, and this home does not have it.\n` +
      "Bring it with: postern keys import FILE. Or name the folder with its secrets.json: postern init DIR",
  );
}
