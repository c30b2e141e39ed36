import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { serviceToken } from "../protocol/config-rules.ts";
import { Refusal } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";
import { aboutFile, readText } from "./files.ts";
import { shellWord } from "./output.ts";

export function readToken(path: string): string {
  const [firstLine = ""] = readText(path).split("\n");
  return aboutFile(path, () => {
    if (statSync(path).mode & 0o077) {
      throw new Refusal("bad_request", `others can read this token. Run: chmod 600 ${shellWord(path)}`);
    }
    return validate(serviceToken, firstLine.trim());
  });
}

/** Where a config in `folder` means a `token_file` to be. */
export const tokenPath = (file: string, folder: string): string =>
  file.startsWith("~/") ? join(homedir(), file.slice(2)) : resolve(folder, file);
