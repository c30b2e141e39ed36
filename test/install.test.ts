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

const USES_THE_CLIENT = `import { Agent, type IdentityClient, stateOf } from "postern/client";
declare const process: { argv: [string, string, string] };
const task = await new Agent(process.argv[2]).call("text.digest", { text: "hello" });
console.log(task.metadata?.["anet.reason"] ?? stateOf(task));

export async function mistakes(me: IdentityClient) {
  // @ts-expect-error No such operation.
  await me.run("task.nonsense", {});
  // @ts-expect-error Its input has types,
  await me.run("task.list", { limit: "5" });
  // @ts-expect-error and so has its output.
  return (await me.run("task.delegate", { to: "a", text: "b" })).nonsense;
}`;

/** With no `skipLibCheck` and no types of Node's, which a user's project may lack. */
const STRICT_PROJECT = "--noEmit --strict --exactOptionalPropertyTypes --target es2022";
const RESOLUTIONS = ["--module nodenext", "--module esnext --moduleResolution bundler"];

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
        for (const resolution of RESOLUTIONS)
          await shell.out(`${PACKAGE_ROOT}/node_modules/.bin/tsc app.ts ${STRICT_PROJECT} ${resolution}`);
      }
      expect(readdirSync(installed)).toEqual(shipped);
    },
  );
});
