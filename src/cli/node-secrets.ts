// The secrets files that this home knows of: its local node's, and those of the folders that it deploys from.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { custodyProof } from "../protocol/backup.ts";
import { createSigner, KEY_PATTERN, randomSecret } from "../protocol/crypto.ts";
import { type Health, secretFingerprint } from "../protocol/health.ts";
import { Refusal } from "../protocol/refusal.ts";
import { createPrivate, readJson } from "./files.ts";
import { adminKeyPath, asStored, homePath, readSettings } from "./home.ts";
import { asJson } from "./output.ts";

export const SECRETS_FILE = "secrets.json";

const nodeSecrets = z.looseObject({
  POSTERN_NODE_SECRET: z.string().regex(KEY_PATTERN),
  POSTERN_ADMIN_KEY: z.string().regex(KEY_PATTERN),
  POSTERN_PREVIOUS_NODE_SECRET: z.string().regex(KEY_PATTERN).optional(),
  POSTERN_LEDGER_ID: z.string().optional(),
  POSTERN_PUBLIC_ORIGIN: z.string().optional(),
  /** Earlier custom domains that are still served, separated by commas. */
  POSTERN_FORMER_DOMAINS: z.string().optional(),
});
export type NodeSecrets = z.infer<typeof nodeSecrets>;

/** A node's secrets, made on first use and never again. The private admin key goes into the home. */
export function ensureNodeSecrets(path: string): NodeSecrets {
  if (!existsSync(path)) {
    const adminKey = randomSecret();
    const { publicKey } = createSigner(adminKey);
    createPrivate(adminKeyPath(publicKey), asStored(adminKey));
    createPrivate(path, asJson({ POSTERN_NODE_SECRET: randomSecret(), POSTERN_ADMIN_KEY: publicKey }));
  }
  return readJson(path, nodeSecrets);
}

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
