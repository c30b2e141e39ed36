// The launcher, in a checkout that has nothing but it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { PACKAGE_ROOT } from "../../src/local/package.ts";
import { Shell } from "./shell.ts";

const shell = new Shell("checkout/bin/postern.js");
shell.env.XDG_CACHE_HOME = join(shell.dir, "cache");

const writeMain = (word: string, root = "checkout") =>
  shell.write(
    `${root}/src/cli/main.ts`,
    `export const main = (args: string[]) => console.log("${word}", ...args);`,
  );

async function dependOn(version: string) {
  shell.write("dependency/package.json", { name: "dependency", version });
  await shell.out(`npm pack --silent ./dependency && cd checkout &&
    npm install --offline --package-lock-only ../dependency-${version}.tgz`);
}

beforeAll(async () => {
  await shell.out(`mkdir -p checkout/src/cli dependency && cp -R ${PACKAGE_ROOT}/bin checkout &&
    ln -s ${PACKAGE_ROOT}/node_modules node_modules`);
  shell.write("checkout/package.json", { type: "module" });
  writeMain("first");
});
afterAll(() => shell.close());

describe("the launcher", () => {
  it("installs dependencies once when two start together, and prints only the command's output", async () => {
    await dependOn("1.0.0");
    const runs = await Promise.all([shell.run("postern a"), shell.run("postern b")]);
    expect(runs.map(({ stdout }) => stdout)).toEqual(["first a\n", "first b\n"]);
    expect(runs.filter(({ stderr }) => stderr.includes("Installing"))).toHaveLength(1);
  });

  it("rebuilds when a source changes, and reinstalls only when the lockfile does", async () => {
    writeMain("second");
    expect(await shell.run("postern")).toEqual({ status: 0, stdout: "second\n", stderr: "" });
    await dependOn("2.0.0");
    await shell.out("postern");
    expect((await shell.json("cat checkout/node_modules/dependency/package.json")).version).toBe("2.0.0");
  });

  it("runs on when its compiled code is damaged, and replaces that", async () => {
    await shell.out("rm cache/postern/*/cli/*.v8; postern a");
    const compiled = (await shell.out("ls cache/postern/*/cli/*.v8")).trim();
    shell.write(compiled, "damaged");
    expect(await shell.run("postern a")).toEqual({ status: 0, stdout: "second a\n", stderr: "" });
    expect(await shell.out(`cat ${compiled}`)).not.toBe("damaged");
  });

  it("rebuilds an installed package when it is installed again, and scans none of its sources", async () => {
    const [installed, postern] = ["app/node_modules/postern", "node app/node_modules/postern/bin/postern.js"];
    await shell.out(
      `mkdir -p ${installed} && cp -R checkout/bin checkout/src checkout/package.json ${installed}`,
    );
    expect(await shell.out(postern)).toBe("second\n");
    writeMain("third", installed);
    expect(await shell.out(postern)).toBe("second\n");
    shell.write(`${installed}/package.json`, { type: "module", version: "2.0.0" });
    expect(await shell.out(postern)).toBe("third\n");
  });

  it("says in one line what to install on an old Node without micromamba", async () => {
    shell.write("old.cjs", 'Object.defineProperty(process.versions, "node", { value: "22.18.0" });');
    const { status, stderr } = await shell.run(
      `PATH=/nowhere ${process.execPath} -r ./old.cjs checkout/bin/postern.js`,
    );
    expect(stderr).toMatch(/^postern: Node 22\.18\.0 is too old: install Node 22\.19 or newer.*\n$/);
    expect(status).toBe(1);
  });

  it("passes a signal on, and exits as its command does", async () => {
    const script =
      'process.on("SIGTERM", () => process.exit(7)); console.log("up"); setTimeout(() => {}, 20000)';
    const child = spawn(process.execPath, ["checkout/bin/run.js", "node", "-e", script], {
      cwd: shell.dir,
      env: shell.env,
    });
    await once(child.stdout, "data");
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([7, null]);
  });
});
