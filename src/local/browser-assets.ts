import { hash } from "node:crypto";
import { basename, join } from "node:path";
import { build, type Plugin } from "esbuild";

const ENTRIES = ["page.ts", "verifier.ts", "style.css"];

/** The verifier runs protocol/ as it is, but for the two files there that need Node. */
const browserSeams = (root: string): Plugin => ({
  name: "browser-seams",
  setup: ({ onResolve }) =>
    onResolve({ filter: /\/(crypto|bytes)\.ts$/ }, ({ path }) => ({
      path: join(root, "src/console/browser", basename(path)),
    })),
});

/** The source of the module `virtual:browser-assets`. `root` is the package's folder. */
export async function browserAssetsModule(root: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: ENTRIES.map((entry) => join(root, "src/console/browser", entry)),
    absWorkingDir: root,
    outdir: "assets",
    bundle: true,
    write: false,
    minify: true,
    format: "esm",
    target: "es2024",
    plugins: [browserSeams(root)],
    logLevel: "silent",
  });
  const assets = outputFiles.map(({ path, text }) => [
    basename(path),
    { text, integrity: `sha256-${hash("sha256", text, "base64")}` },
  ]);
  return `export default ${JSON.stringify(Object.fromEntries(assets))};\n`;
}
