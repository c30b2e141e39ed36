import { Refusal } from "../protocol/refusal.ts";
import { askInSecret } from "./ask-in-secret.ts";
import { passphraseFromEnvironment } from "./key-lock.ts";

const MIN_LENGTH = 8;
const NEEDED = "this needs a passphrase, typed on a terminal or in POSTERN_PASSPHRASE.";

/** `outcome` says what a refusal means, such as "Nothing was locked". */
export function checkNewPassphrase(passphrase: string | undefined, typed: boolean, outcome: string): string {
  const refusal = (why: string) => new Refusal("bad_request", `${outcome}: ${why}`);
  if (passphrase === undefined) throw refusal(NEEDED);
  if (passphrase.length < MIN_LENGTH) throw refusal(`a passphrase has at least ${MIN_LENGTH} characters.`);
  if (typed && askInSecret("The same again: ") !== passphrase) throw refusal("the passphrases differ.");
  return passphrase;
}

export function newPassphrase(prompt: string, outcome: string): string {
  const passed = passphraseFromEnvironment();
  return checkNewPassphrase(passed ?? askInSecret(prompt), !passed, outcome);
}

export function passphraseOf(file: string): string {
  const passphrase = passphraseFromEnvironment() ?? askInSecret("The file's passphrase: ");
  if (passphrase === undefined) throw new Refusal("bad_request", `${file} was not read: ${NEEDED}`);
  return passphrase;
}
