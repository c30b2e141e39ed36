import type { Command } from "commander";
import { Refusal } from "../../protocol/refusal.ts";
import { askInSecret } from "../ask-in-secret.ts";
import { readText, writePrivate } from "../files.ts";
import { homeLock, homePath, keyFiles, readKey } from "../home.ts";
import { isLocked, type Lock, lockKey, newLock, passphraseFromEnvironment } from "../key-lock.ts";
import { counted, hint, print } from "../output.ts";

const MIN_PASSPHRASE_LENGTH = 8;

const unlockedFiles = (): string[] => keyFiles().filter((path) => !isLocked(readText(path)));

const nothingLocked = (why: string): Refusal => new Refusal("bad_request", `Nothing was locked: ${why}`);

function chosenLock(passphrase: string | undefined, typed: boolean): Lock {
  if (passphrase === undefined)
    throw nothingLocked("this needs a passphrase, typed on a terminal or in POSTERN_PASSPHRASE.");
  if (passphrase.length < MIN_PASSPHRASE_LENGTH)
    throw nothingLocked(`a passphrase has at least ${MIN_PASSPHRASE_LENGTH} characters.`);
  if (typed && askInSecret("The same again: ") !== passphrase) throw nothingLocked("the passphrases differ.");
  return newLock(passphrase);
}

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
  if (passphrase) lockAll(chosenLock(passphrase, true));
  else hint("Lock them with: postern keys lock");
}

function lock(): void {
  const files = keyFiles();
  if (files.length === 0) throw nothingLocked(`${homePath()} has no keys.`);
  const passed = passphraseFromEnvironment();
  lockAll(homeLock() ?? chosenLock(passed ?? askInSecret("New passphrase: "), !passed));
  print({ locked: files }, () => `Locked ${counted(files.length, "key")}.`);
}

function unlock(): void {
  const files = keyFiles().filter((path) => isLocked(readText(path)));
  rewrite(files, (key) => key);
  print({ unlocked: files }, () => `Unlocked ${counted(files.length, "key")}.`);
}

export function keyLockCommands(program: Command): void {
  const keys = program.command("keys").description("The owner and admin keys in this home");
  keys
    .command("lock")
    .description("Put a passphrase on the keys, so that an assistant with a shell cannot act as the operator")
    .action(lock);
  keys.command("unlock").description("Take the passphrase off the keys").action(unlock);
}
