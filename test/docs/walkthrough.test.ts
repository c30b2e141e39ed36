// The README and the tutorial, run as they are written.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { startLocalNode } from "../../src/local/local-node.ts";
import { PACKAGE_ROOT } from "../../src/local/package.ts";
import { bundleWorker } from "../../src/local/worker-bundle.ts";
import type { Shell } from "../cli/shell.ts";
import type { Account } from "../cli/stand-in-wrangler.ts";
import { startService } from "../support/service.ts";
import { sourceOf, stepsIn } from "./pages.ts";
import { follow, readersShell } from "./reader.ts";

const TIMEOUT_MS = 600_000;
const TUTORIAL_PORT = "8472";

/** The README's commands write secrets and evidence into the checkout, so they get a copy. */
function cloneInto({ dir }: Shell): string {
  const clone = join(dir, "clone");
  const unshipped = ["node_modules", ".git", ".wrangler", "secrets.json", "evidence"];
  cpSync(PACKAGE_ROOT, clone, { recursive: true, filter: (path) => !unshipped.includes(basename(path)) });
  symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(clone, "node_modules"));
  return clone;
}

/** Has `postern deploy` reach a node on loopback, through a stand-in for Wrangler. */
async function standInForCloudflare(shell: Shell, clone: string): Promise<string> {
  const { secrets } = await shell.json(`cd ${clone} && npx postern init`);
  const node = await startLocalNode({
    root: PACKAGE_ROOT,
    script: await bundleWorker(PACKAGE_ROOT),
    stateDir: join(shell.dir, "cloudflare"),
    port: 0,
    variables: JSON.parse(readFileSync(secrets, "utf8")),
  });
  onTestFinished(() => node.stop());
  shell.write("account.json", { loggedIn: true, url: node.origin, deploys: [] } satisfies Account);
  shell.env.ACCOUNT_DIR = shell.dir;
  shell.env.POSTERN_WRANGLER = join(PACKAGE_ROOT, "test/cli/stand-in-wrangler.ts");
  return node.origin;
}

it("the README goes from a clone to an assistant on a deployed node", { timeout: TIMEOUT_MS }, async () => {
  const shell = readersShell();
  onTestFinished(() => shell.close());
  shell.env.XDG_CACHE_HOME = join(shell.dir, "cache");
  const clone = cloneInto(shell);
  const deployed = await standInForCloudflare(shell, clone);
  const [opening, ...steps] = stepsIn(sourceOf("README.md"));
  // One of these never ends, and the other is what is running now.
  expect(opening?.script.match(/^\S+ \S+/gm)).toEqual(["npm start", "npm test"]);
  // Only `postern deploy` can be pointed at the stand-in.
  expect(steps.filter(({ script }) => script.includes("wrangler"))).toEqual([]);

  const serving = spawn("npm", ["start", "--", "--port", "0"], { cwd: clone, env: shell.env });
  let screen = "";
  serving.stdout.on("data", (chunk) => (screen += chunk));
  await expect.poll(() => screen, { timeout: TIMEOUT_MS }).toContain("Ctrl-C");
  // Yes to the console and to the assistant, and no passphrase for the keys.
  await follow(shell, [{ script: `cd ${clone}`, shown: [] }, ...steps], "yes\nyes\n\n");

  const { aid, url } = await shell.json(`cd ${clone} && npx postern id show assistant`);
  expect(url).toContain(deployed);
  expect(readFileSync(join(shell.dir, ".claude.json"), "utf8")).toContain(aid);
  await Promise.all([once(serving, "exit"), shell.out(`cd ${clone} && npx postern stop`)]);
});

it("the tutorial prints what it shows", { timeout: TIMEOUT_MS }, async () => {
  const shell = readersShell();
  shell.env.POSTERN_HOME = join(shell.dir, "postern-tutorial/home");
  onTestFinished(() => shell.close());
  // The reader's own service may have the tutorial's port.
  const placeholder = await startService();
  await placeholder.stop();
  const page = sourceOf("docs/tutorial.md").replaceAll(TUTORIAL_PORT, new URL(placeholder.url).port);
  await follow(shell, stepsIn(page));
});

it.each([
  ["a command that fails", { script: "false\ntrue", shown: [] }],
  ["one that should have failed", { script: "true   # exits with 1", shown: [] }],
  ["output that is not printed", { script: "echo one; echo two", shown: ["t…", "one"] }],
])("following a page stops at %s", async (_, step) => {
  const shell = readersShell();
  onTestFinished(() => shell.close());
  await expect(follow(shell, [step])).rejects.toThrow("expected");
});
