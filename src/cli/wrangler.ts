// What the CLI asks of Wrangler.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import * as z from "zod";
import { PACKAGE_ROOT } from "../local/package.ts";
import { parseJson } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import { validate } from "../protocol/validate.ts";
import type { DeployFolder } from "./deploy-folder.ts";
import { aboutFile, readText, writePrivate } from "./files.ts";
import { secretsIn } from "./node-secrets.ts";
import { asJson, hint, shellWord } from "./output.ts";

/** The script of the Wrangler that came with Postern, unless POSTERN_WRANGLER names another. */
function wranglerScript(): string {
  const require = createRequire(join(PACKAGE_ROOT, "package.json"));
  return (
    process.env.POSTERN_WRANGLER || join(dirname(require.resolve("wrangler/package.json")), "bin/wrangler.js")
  );
}

/** How a person starts that same Wrangler. The Node on their path may be too old for it. */
export const wranglerCommand = (): string => [process.execPath, wranglerScript()].map(shellWord).join(" ");

function run(folder: DeployFolder, args: string[], output: "pipe" | 2, env: Record<string, string> = {}) {
  return spawnSync(process.execPath, [wranglerScript(), ...args, "--config", folder.config], {
    cwd: folder.dir,
    env: { ...process.env, ...env },
    stdio: ["inherit", output, output],
    encoding: "utf8",
  });
}

const secretList = z.array(z.object({ name: z.string() }));

/** The names of the deployed Worker's secrets. Only a clear "not found" counts as having none. */
export function liveSecretNames(folder: DeployFolder): string[] {
  const { status, stdout, stderr } = run(folder, ["secret", "list", "--format", "json"], "pipe", {
    FORCE_COLOR: "0",
  });
  if (status === 0) {
    const listed = aboutFile("wrangler secret list", () =>
      validate(secretList, parseJson(stdout), "bad_answer"),
    );
    return listed.map(({ name }) => name);
  }
  if (/Worker "[^"]+".* not found/.test(stderr)) return [];
  hint(stderr.trim());
  throw new Refusal(
    "unavailable",
    "Wrangler could not say whether the node exists, so nothing was deployed.\n" +
      `If you are not logged in, run: ${wranglerCommand()} login`,
  );
}

const INTERRUPTS = ["SIGINT", "SIGHUP"];

/** Wrangler reads secrets from a file. Ctrl-C ends Wrangler alone, so that the file is still deleted. */
function withSecretsFile<Value>(secrets: object, use: (file: string) => Value): Value {
  const outlive = () => {};
  for (const signal of INTERRUPTS) process.on(signal, outlive);
  const file = secretsIn(mkdtempSync(join(tmpdir(), "postern-")));
  try {
    writePrivate(file, asJson(secrets));
    return use(file);
  } finally {
    rmSync(dirname(file), { recursive: true });
    for (const signal of INTERRUPTS) process.off(signal, outlive);
  }
}

/** Sets the Worker's secrets in one step, and leaves its code alone. Null deletes one. */
export function putSecrets(folder: DeployFolder, secrets: object): void {
  const { status } = withSecretsFile(secrets, (file) => run(folder, ["secret", "bulk", file], 2));
  if (status !== 0) throw new Refusal("unavailable", "wrangler secret bulk failed, for the reason above.");
}

const outputEntry = z.object({ type: z.string(), targets: z.array(z.string()).optional() });

/** Deploys, and returns the addresses that Wrangler reports. */
export function wranglerDeploy(
  folder: DeployFolder,
  { secrets, domains, dryRun }: { secrets: object; domains: string[]; dryRun?: boolean },
): string[] {
  return withSecretsFile(secrets, (secretsFile) => {
    const report = join(dirname(secretsFile), "report.jsonl");
    writePrivate(report, "");
    const args = ["deploy"];
    if (Object.keys(secrets).length > 0) args.push("--secrets-file", secretsFile);
    for (const domain of domains) args.push("--domain", domain);
    if (dryRun) args.push("--dry-run");
    const { status } = run(folder, args, 2, { WRANGLER_OUTPUT_FILE_PATH: report });
    if (status !== 0) throw new Refusal("unavailable", "wrangler deploy failed, for the reason above.");
    const entries = readText(report).split("\n").filter(Boolean);
    return entries.flatMap((line) => outputEntry.safeParse(parseJson(line)).data?.targets ?? []);
  });
}
