import { cpSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { serveDigest } from "../examples/digest-service.ts";
import { PACKAGE_ROOT } from "../src/local/package.ts";
import { Shell, serving } from "./cli/shell.ts";

const INSTALL_TIMEOUT_MS = 300_000;
const TOKEN = "a-token-of-enough-length";

const origin = new Shell();
const sources = { "npm pack": "", "a git URL": `git+file://${origin.dir}/repository` };
let service: string;

beforeAll(async () => {
  cpSync(PACKAGE_ROOT, join(origin.dir, "repository"), {
    recursive: true,
    filter: (path) => !["node_modules", ".git", ".wrangler"].includes(basename(path)),
  });
  await origin.out(`cd repository && git init -q && git add . &&
    git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm snapshot`);
  sources["npm pack"] = join(origin.dir, (await origin.out("npm pack --silent ./repository")).trim());
  service = await serveDigest(TOKEN, 0);
}, INSTALL_TIMEOUT_MS);
afterAll(() => origin.close());

const USES_THE_CLIENT = `import { Agent, stateOf } from "postern/client";
const task = await new Agent(process.argv[2] as string).call("text.digest", { text: "hello" });
// @ts-expect-error The types are real.
task.nonsense;
console.log(task.metadata?.["anet.reason"] ?? stateOf(task));`;

describe.concurrent.each(["npm pack", "a git URL"] as const)("installed from %s", (source) => {
  it.for(["globally", "in a project"])(
    "%s, it runs the main job",
    { timeout: INSTALL_TIMEOUT_MS },
    async (place, { onTestFinished }) => {
      const global = place === "globally";
      const shell = new Shell(global ? "prefix/bin/postern" : "node_modules/.bin/postern");
      onTestFinished(() => shell.close());
      shell.env.XDG_CACHE_HOME = join(shell.dir, "cache");
      shell.write("package.json", { type: "module" });
      await shell.out(
        `npm install --prefer-offline --no-audit ${global ? "-g --prefix prefix" : ""} ${sources[source]}`,
      );
      const installed = join(shell.dir, global ? "prefix/lib" : "", "node_modules/postern");
      const shipped = readdirSync(installed);

      const node = await shell.startNode("provider", "requester");
      expect(await (await fetch(`${node}/verify`)).text()).toContain("/assets/verifier.js");
      shell.write("token", TOKEN);
      shell.write("config.json", serving("text.digest", service, "token"));
      await shell.operate("provider", "config apply config.json");
      const call = `postern --id requester delegate provider --capability text.digest --args '{"text":"hello"}'`;
      expect((await shell.json(`${call} | postern verify --receipt -`)).receipt.state).toBe("completed");

      if (source === "npm pack" && global)
        await shell.out("WRANGLER_SEND_METRICS=false postern deploy --dry-run");
      if (source === "npm pack" && !global) {
        shell.write("app.ts", USES_THE_CLIENT);
        expect(await shell.out(`node app.ts ${(await shell.json("postern id show")).url}`)).toBe(
          "completed\n",
        );
        await shell.out(`${PACKAGE_ROOT}/node_modules/.bin/tsc app.ts --noEmit --strict --skipLibCheck --module nodenext \
        --allowImportingTsExtensions --types node --typeRoots ${PACKAGE_ROOT}/node_modules/@types`);
      }
      expect(readdirSync(installed)).toEqual(shipped);
    },
  );
});
