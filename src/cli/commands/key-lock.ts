import type { Command } from "commander";
import { Refusal } from "../../protocol/refusal.ts";
import { askInSecret } from "../ask-in-secret.ts";
import { readText, writePrivate } from "../files.ts";
import { homeLock, homePath, keyFiles, readKey } from "../home.ts";
import { isLocked, type Lock, lockKey, newLock } from "../key-lock.ts";
import { counted, hint, print } from "../output.ts";
import { checkNewPassphrase, newPassphrase } from "../passphrase.ts";
import { keyExportCommands } from "./key-export.ts";
import { keyRotateCommand } from "./key-rotate.ts";

const NOTHING_LOCKED = "Nothing was locked";

const unlockedFiles = (): string[] => keyFiles().filter((path) => !isLocked(readText(path)));

/** Every key is read before any is written, and each file is replaced whole, so a second run finishes the first. */
function rewrite(paths: string[], change: (key: string) => string): void {
  const rewritten = paths.map((path) => [path, change(readKey(path))] as const);
  for (const [path, text] of rewritten) writePrivate(path, text);
}

function lockAll(lock: Lock): void {
  rewrite(unlockedFiles(), (key) => lockKey(key, lock));
  hint("Keep the passphrase safe: nothing recovers these keys without it. To undo: postern keys unlock");
}

/** For commands that put an agent beside the keys. */
export function offerToLock(): void {
  if (unlockedFiles().length === 0) return;
  hint(`An assistant with a shell can read the keys in ${homePath()}, and so act as the operator.`);
  const passphrase =
    unlockedFiles().length === keyFiles().length &&
    askInSecret("A passphrase to lock them with, or just Enter to leave them: ");
  if (passphrase) lockAll(newLock(checkNewPassphrase(passphrase, true, NOTHING_LOCKED)));
  else hint("Lock them with: postern keys lock");
}

function lock(): void {
  const files = keyFiles();
  if (files.length === 0) throw new Refusal("bad_request", `${NOTHING_LOCKED}: ${homePath()} has no keys.`);
  lockAll(homeLock() ?? newLock(newPassphrase("New passphrase: ", NOTHING_LOCKED)));
  print({ locked: files }, () => `Locked ${counted(files.length, "key")}.`);
}

function unlock(): void {
  const files = keyFiles().filter((path) => isLocked(readText(path)));
  rewrite(files, (key) => key);
  print({ unlocked: files }, () => `Unlocked ${counted(files.length, "key")}.`);
}

export function keyLockCommands(program: Command): void {
  const keys = program
    .command("keys")
    .description("The owner and admin keys in this home, and the node's secret");
  keyExportCommands(keys);
  keyRotateCommand(keys);
  keys
    .command("lock")
    .description("Put a passphrase on the keys, so that an assistant with a shell cannot act as the operator")
    .action(lock);
  keys.command("unlock").description("Take the passphrase off the keys").action(unlock);
}
