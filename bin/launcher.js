// Gets from whatever Node is installed to running TypeScript. Plain JavaScript, and no dependency is loaded early.
import { createRequire } from "node:module";

// Importing a built-in module also loads its lazy parts, which would cost every start some milliseconds.
const require = createRequire(import.meta.url);
const { spawn, spawnSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const fs = require("node:fs");
const { constants, homedir } = require("node:os");
const { delimiter, dirname, join } = require("node:path");

const root = dirname(require.resolve("../package.json"));
// An installed package may be read-only, so nothing is written into it.
export const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "postern");
const lockfile = join(root, "package-lock.json");

const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

function fail(message) {
  console.error(`postern: ${message}`);
  process.exit(1);
}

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

const withNodeOnPath = (node) => ({
  ...process.env,
  PATH: [dirname(node), join(root, "node_modules/.bin"), process.env.PATH].join(delimiter),
});

/** Set-up talks on standard error, because standard output may be somebody's pipeline. */
const setUp = (command, args) =>
  spawnSync(command, args, { cwd: root, env: withNodeOnPath(process.execPath), stdio: ["ignore", 2, 2] });

/** Runs a command in this process's place: it gets the signals, and its exit is ours. */
export function become(command, args, env = withNodeOnPath(process.execPath)) {
  const child = spawn(command, args, { stdio: "inherit", env });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`cannot run ${command}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
  return new Promise(() => {});
}

/** Returns only under Node 22.19 or newer; an older one starts over under Node 24 from conda-forge. */
export async function ensureNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return;
  const prefix = join(cache, "node24");
  const ready = join(prefix, "ready");
  const advice = `Node ${process.versions.node} is too old: install Node 22.19 or newer from https://nodejs.org`;
  await once(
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
  await become(join(prefix, "bin/node"), process.argv.slice(1), process.env);
}

/** Only a checkout has a lockfile; an installed package got its dependencies when it was installed. */
export function ensureDependencies({ dev }) {
  const readJson = (file) => (fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {});
  const installed = () =>
    Object.entries(readJson(lockfile).packages ?? {})
      .filter(([path, wanted]) => path && !wanted.optional && (dev || !wanted.dev))
      .every(([path, wanted]) => readJson(join(root, path, "package.json")).version === wanted.version);
  return once(`install-${digest(root)}`, installed, () => {
    console.error("Installing dependencies with npm ci");
    if (setUp("npm", ["ci", "--include=dev", "--no-audit", "--no-fund"]).status !== 0) fail("npm ci failed.");
  });
}

/** Named after the state of all that goes into it, so a bundle that exists is current. */
function bundlePath(name) {
  const sources = fs
    .readdirSync(join(root, "src"), { recursive: true })
    .map((file) => join(root, "src", file));
  const inputs = [
    ...sources,
    join(root, "package.json"),
    lockfile,
    join(root, "node_modules/.package-lock.json"),
    join(root, "bin/launcher.js"),
  ];
  const stamps = inputs.map((file) => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return [file, stats?.mtimeMs, stats?.size];
  });
  return join(cache, digest(root), name, `${digest(stamps.join())}.cjs`);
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

/** The exports of a TypeScript module. Node strips no types under node_modules, and one file starts faster. */
export async function load(name, entry) {
  const current = bundlePath(name);
  if (fs.existsSync(current)) return require(current);
  await ensureDependencies({ dev: false });
  const bundle = bundlePath(name);
  await once(
    `${name}-${digest(root)}`,
    () => fs.existsSync(bundle),
    async () => {
      fs.rmSync(dirname(bundle), { recursive: true, force: true });
      await require("esbuild").build({
        entryPoints: [join(root, entry)],
        outfile: `${bundle}.part`,
        bundle: true,
        platform: "node",
        format: "cjs",
        minifyWhitespace: true,
        lineLimit: 200,
        // Only src/local/package.ts asks where it is.
        define: { "import.meta.dirname": JSON.stringify(join(root, "src/local")) },
        plugins: [leaveInPlace],
      });
      fs.renameSync(`${bundle}.part`, bundle);
    },
  );
  return require(bundle);
}
