// What the CLI keeps between commands, all of it owner-only:
//   settings.json             the home's node and current identity
//   ids/NAME/                 identity.json and owner.key
//   admin-keys/PUBLIC.key     an admin key for each node, under the public half that its /healthz names
//   tokens/AID/CLIENT.token   the agent token that `mcp install` gave an assistant
//   seal/AID/                 sealing secrets, pins, and the tasks known to be sealed
//   local/                    the node that `up` runs
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as z from "zod";
import { KEY_PATTERN } from "../protocol/crypto.ts";
import { NAME_PATTERN } from "../protocol/ids.ts";
import { Refusal } from "../protocol/refusal.ts";
import { readJson, readJsonIfPresent, readText, writePrivate } from "./files.ts";
import { isLocked, type Lock, lockKey, unlockKey } from "./key-lock.ts";
import { asJson } from "./output.ts";

/** Stands for the origin of the home's own node, whose port may change. */
export const LOCAL = "local";

export const homePath = (...parts: string[]): string =>
  resolve(process.env.POSTERN_HOME || join(homedir(), ".postern"), ...parts);

export const settings = z.looseObject({
  node: z.string().optional(),
  identity: z.string().optional(),
  local_port: z.int().optional(),
  /** The origin of each node deployed from here, by its secret's fingerprint. */
  deployments: z.record(z.string(), z.string()).optional(),
  /** The folders that `init` has put a node's secrets in. */
  deploy_folders: z.array(z.string()).optional(),
  keys_exported_at: z.number().optional(),
});
type Settings = z.infer<typeof settings>;

export const readSettings = (): Settings => readJsonIfPresent(homePath("settings.json"), settings) ?? {};

export const changeSettings = (change: Settings): void =>
  writePrivate(homePath("settings.json"), asJson({ ...readSettings(), ...change }));

const storedIdentity = z.looseObject({ aid: z.string(), node: z.string() });

export interface HomeIdentity {
  name: string;
  aid: string;
  /** An origin, or `LOCAL`. */
  node: string;
}

export const identityPath = (name: string, ...parts: string[]): string => homePath("ids", name, ...parts);

export const ownerKeyPath = (name: string): string => identityPath(name, "owner.key");

/** Holds a new owner key from before the node is told of it until the node has taken it. */
export const nextOwnerKeyPath = (name: string): string => identityPath(name, "owner.next.key");

export function homeIdentities(): HomeIdentity[] {
  const names = existsSync(homePath("ids")) ? readdirSync(homePath("ids")).sort() : [];
  return names.flatMap((name) => identityNamed(name) ?? []);
}

export function identityNamed(name: string): HomeIdentity | undefined {
  const stored = NAME_PATTERN.test(name)
    ? readJsonIfPresent(identityPath(name, "identity.json"), storedIdentity)
    : undefined;
  return stored && { name, aid: stored.aid, node: stored.node };
}

export const identityWithAid = (aid: string): HomeIdentity | undefined =>
  homeIdentities().find((identity) => identity.aid === aid);

/** All files appear at once, and renaming fails rather than replace another identity's key. */
export function storeIdentity(
  { name, ...identity }: HomeIdentity,
  ownerKey: string,
  moreFiles: Record<string, string> = {},
): void {
  const files = { ...moreFiles, "owner.key": asStored(ownerKey), "identity.json": asJson(identity) };
  mkdirSync(homePath("ids"), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(homePath("ids", ".new-"));
  for (const [file, text] of Object.entries(files)) writePrivate(join(draft, file), text);
  renameSync(draft, identityPath(name));
}

export const moveIdentity = ({ name }: HomeIdentity, node: string): void => {
  const path = identityPath(name, "identity.json");
  writePrivate(path, asJson({ ...readJson(path, storedIdentity), node }));
};

export function moveIdentities(isMoved: (node: string) => boolean, node: string): void {
  for (const identity of homeIdentities()) if (isMoved(identity.node)) moveIdentity(identity, node);
}

function checkedKey(key: string, source: string): string {
  if (KEY_PATTERN.test(key)) return key;
  throw new Refusal("bad_request", `${source} does not hold a key: one is 43 characters of base64url.`);
}

/** A private key from the text of its file, which may be locked. */
export const openKey = (text: string, source: string): string =>
  checkedKey(isLocked(text) ? unlockKey(text, source).key : text, source);

export const readKey = (path: string): string => openKey(readText(path), path);

export const filesIn = (folders: string[]): string[] =>
  folders
    .filter((folder) => existsSync(homePath(folder)))
    .flatMap((folder) => readdirSync(homePath(folder), { recursive: true, withFileTypes: true }))
    .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
    .sort();

/** Every owner key and admin key. */
export const keyFiles = (): string[] =>
  filesIn(["ids", "admin-keys"]).filter((path) => path.endsWith(".key"));

/** The lock on the home's keys, if they have one. It takes the passphrase. */
export function homeLock(): Lock | undefined {
  const locked = keyFiles().find((path) => isLocked(readText(path)));
  return locked ? unlockKey(readText(locked), locked).lock : undefined;
}

/** A key that joins a locked home is locked too. */
export function asStored(key: string): string {
  const lock = homeLock();
  return lock ? lockKey(key, lock) : key;
}

export const adminKeyPath = (publicKey: string): string =>
  homePath("admin-keys", `${checkedKey(publicKey, "The node's admin_key")}.key`);
