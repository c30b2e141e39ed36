// What the launcher does once: installing a recent Node and the dependencies, and bundling.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { bundlePath, cache, digest, fail, root, withNodeOnPath } from "./launcher.js";

const require = createRequire(import.meta.url);

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === "EPERM";
  }
}

/** Does `work` unless it is `done`, one process at a time. The lock is a link that names its holder. */
async function once(name, done, work) {
  const lock = join(cache, `${name}.lock`);
  while (fs.lstatSync(lock, { throwIfNoEntry: false }) || !done()) {
    try {
      fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
      fs.symlinkSync(String(process.pid), lock);
    } catch (error) {
      if (error.code !== "EEXIST") fail(`cannot write to ${cache} (${error.code}); set XDG_CACHE_HOME.`);
      const holder = await fs.promises.readlink(lock).catch(() => undefined);
      if (holder && !isAlive(Number(holder))) fs.rmSync(lock, { force: true });
      else await new Promise((resolve) => setTimeout(resolve, 100));
      continue;
    }
    try {
      return done() || (await work());
    } finally {
      fs.rmSync(lock, { force: true });
    }
  }
}

/** Set-up talks on standard error, because standard output may be somebody's pipeline. */
const setUp = (command, args) =>
  spawnSync(command, args, { cwd: root, env: withNodeOnPath(process.execPath), stdio: ["ignore", 2, 2] });

/** Node 24 from conda-forge. The file `ready` says that the whole of it is there. */
export function installNode(prefix, ready) {
  const advice = `Node ${process.versions.node} is too old: install Node 22.19 or newer from https://nodejs.org`;
  return once(
    "node24",
    () => fs.existsSync(ready),
    () => {
      if (spawnSync("micromamba", ["--version"]).error) fail(advice);
      console.error(`Node ${process.versions.node} is too old; installing Node 24 in ${prefix}`);
      fs.rmSync(prefix, { recursive: true, force: true });
      const args = ["create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge", "nodejs=24"];
      if (setUp("micromamba", args).status !== 0) fail(advice);
      fs.writeFileSync(ready, "");
    },
  );
}

/** Only a checkout has a lockfile; an installed package got its dependencies when it was installed. */
export function ensureDependencies({ dev }) {
  const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {});
  const installed = () =>
    Object.entries(readJson(join(root, "package-lock.json")).packages ?? {})
      .filter(([path, wanted]) => path && !wanted.optional && (dev || !wanted.dev))
      .every(([path, wanted]) => readJson(join(root, path, "package.json")).version === wanted.version);
  return once(`install-${digest(root)}`, installed, () => {
    console.error("Installing dependencies with npm ci");
    if (setUp("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]).status !== 0) fail("npm ci failed.");
  });
}

/** These find files beside themselves, or are large and seldom needed, so they stay where they are and load on first use. */
const leaveInPlace = {
  name: "leave-in-place",
  setup: (build) =>
    build.onResolve(
      { filter: /^(esbuild|hpke|miniflare|jsonc-parser|ws|@a2a-js\/sdk(\/.+)?)$/ },
      ({ path }) => ({
        path: require.resolve(path),
        external: true,
      }),
    ),
};

/** esbuild escapes all but regular expressions, and one wide character doubles the text that each start reads. */
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Builds the bundle unless another process does, and gives its path. */
export async function ensureBundle(name, entry) {
  await ensureDependencies({ dev: false });
  const bundle = bundlePath(name);
  await once(
    `${name}-${digest(root)}`,
    () => fs.existsSync(bundle),
    async () => {
      fs.rmSync(dirname(bundle), { recursive: true, force: true });
      const { outputFiles } = await require("esbuild").build({
        entryPoints: [join(root, entry)],
        write: false,
        bundle: true,
        platform: "node",
        format: "cjs",
        minifyWhitespace: true,
        lineLimit: 200,
        // `import()` of a built-in module loads all its lazy parts; for node:http, that includes `fetch`.
        supported: { "dynamic-import": false },
        // Only src/local/package.ts asks where it is.
        define: { "import.meta.dirname": JSON.stringify(join(root, "src/local")) },
        plugins: [leaveInPlace],
      });
      fs.mkdirSync(dirname(bundle), { recursive: true });
      fs.writeFileSync(`${bundle}.part`, inAscii(outputFiles[0].text));
      fs.renameSync(`${bundle}.part`, bundle);
    },
  );
  return bundle;
}
