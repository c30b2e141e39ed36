// Answers as Wrangler does, for an account that is the file account.json in $ACCOUNT_DIR.
import { appendFileSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Account {
  loggedIn: boolean;
  url: string;
  secrets?: Record<string, string>;
  deploys: { args: string[]; sent: string[] }[];
}

const path = join(String(process.env.ACCOUNT_DIR), "account.json");
const account: Account = JSON.parse(readFileSync(path, "utf8"));
const args = process.argv.slice(2);

function fail(message: string): never {
  console.error(`✘ [ERROR] ${message}`);
  process.exit(1);
}

if (!account.loggedIn) fail("In a non-interactive environment, set CLOUDFLARE_API_TOKEN.");
if (args[1] === "bulk") {
  const changed = Object.entries({
    ...account.secrets,
    ...JSON.parse(readFileSync(String(args[2]), "utf8")),
  });
  const secrets = Object.fromEntries(changed.filter(([, value]) => value !== null));
  writeFileSync(`${path}.next`, JSON.stringify({ ...account, secrets }));
  renameSync(`${path}.next`, path);
} else if (args[0] === "secret") {
  if (!account.secrets) fail('Worker "postern" not found.');
  console.log(JSON.stringify(Object.keys(account.secrets).map((name) => ({ name, type: "secret_text" }))));
} else {
  const file = args.includes("--secrets-file") && args[args.indexOf("--secrets-file") + 1];
  const sent = file ? JSON.parse(readFileSync(file, "utf8")) : {};
  const deploys = [...account.deploys, { args, sent: Object.keys(sent) }];
  writeFileSync(path, JSON.stringify({ ...account, secrets: { ...account.secrets, ...sent }, deploys }));
  const report = { type: "deploy", targets: [account.url] };
  appendFileSync(String(process.env.WRANGLER_OUTPUT_FILE_PATH), `${JSON.stringify(report)}\n`);
}
