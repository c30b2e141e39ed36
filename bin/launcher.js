// Gets from whatever Node is installed to running TypeScript. Every start passes through here, so it is
// plain JavaScript and loads nothing early.
import { createRequire } from "node:module";

// Importing a built-in module also loads its lazy parts, which would cost every start some milliseconds.
const require = createRequire(import.meta.url);
const fs = require("node:fs");
const { delimiter, dirname, join, sep } = require("node:path");

export const root = dirname(require.resolve("../package.json"));
// An installed package may be read-only, so nothing is written into it.
export const cache = join(
  process.env.XDG_CACHE_HOME || join(require("node:os").homedir(), ".cache"),
  "postern",
);

export const digest = (text) => require("node:crypto").hash("sha256", text).slice(0, 16);

export function fail(message) {
  console.error(`postern: ${message}`);
  process.exit(1);
}

export const withNodeOnPath = (node) => ({
  ...process.env,
  PATH: [dirname(node), join(root, "node_modules/.bin"), process.env.PATH].join(delimiter),
});

/** Runs a command in this process's place: it gets the signals, and its exit is ours. */
export function become(command, args, env = withNodeOnPath(process.execPath)) {
  const child = require("node:child_process").spawn(command, args, { stdio: "inherit", env });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`cannot run ${command}: ${error.message}`));
  child.on("exit", (code, signal) =>
    process.exit(code ?? 128 + require("node:os").constants.signals[signal]),
  );
  return new Promise(() => {});
}

/** Returns only under Node 22.19 or newer; an older one starts over under Node 24 from conda-forge. */
export async function ensureNode() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 19)) return;
  const prefix = join(cache, "node24");
  const ready = join(prefix, "ready");
  if (!fs.existsSync(ready)) await (await import("./setup.js")).installNode(prefix, ready);
  await become(join(prefix, "bin/node"), process.argv.slice(1), process.env);
}

const filesUnder = (folder) =>
  fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = folder + sep + entry.name;
    return entry.isDirectory() ? filesUnder(path) : path;
  });

const checkoutFiles = () => [
  ...filesUnder(join(root, "src")),
  ...["package-lock.json", "node_modules/.package-lock.json", "bin/setup.js"].map((file) => join(root, file)),
];

/** Named after the state of all that goes into it, so a bundle that exists is current. */
export function bundlePath(name) {
  // An installed package changes only as a whole.
  const isInstalled = root.split(sep).includes("node_modules");
  const stamps = [join(root, "package.json"), ...(isInstalled ? [] : checkoutFiles())].map((file) => {
    const stats = fs.statSync(file, { throwIfNoEntry: false });
    return `${file} ${stats?.ino} ${stats?.mtimeMs} ${stats?.size}`;
  });
  return join(cache, digest(root), name, `${digest(stamps.join())}.cjs`);
}

function keepCompiled(script, path) {
  try {
    fs.writeFileSync(`${path}.${process.pid}`, script.createCachedData());
    fs.renameSync(`${path}.${process.pid}`, path);
  } catch {
    // The cache is read-only, or a newer bundle has taken this one's folder. Only time is lost.
  }
}

/**
 * As `require`, but it keeps V8's code as it stands at exit, with every function that ran.
 * Node's own compile cache keeps the top level alone.
 */
function runCompiled(bundle, use) {
  const compiled = `${bundle}.${digest(process.version + process.arch + use)}.v8`;
  const cachedData = fs.existsSync(compiled) ? fs.readFileSync(compiled) : undefined;
  const source = `(function (module, require) {${fs.readFileSync(bundle, "utf8")}\n})`;
  const script = new (require("node:vm").Script)(source, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected)
    process.once("exit", (status) => status === 0 && keepCompiled(script, compiled));
  const module = { exports: {} };
  script.runInThisContext()(module, require);
  return module.exports;
}

/**
 * The exports of a TypeScript module. Node strips no types under node_modules, and one file starts faster.
 * Each `use` runs different parts of it, and so has compiled code of its own.
 */
export async function load(name, entry, use = "") {
  const current = bundlePath(name);
  const bundle = fs.existsSync(current)
    ? current
    : await (await import("./setup.js")).ensureBundle(name, entry);
  return runCompiled(bundle, use);
}
