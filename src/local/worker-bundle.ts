import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { browserAssetsModule } from "./browser-assets.ts";

/** In memory, what `[build]` and `[alias]` in wrangler.toml do through a file. */
const browserAssets = (root: string): Plugin => ({
  name: "browser-assets",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^virtual:browser-assets$/ }, ({ path }) => ({ path, namespace: "virtual" }));
    onLoad({ filter: /./, namespace: "virtual" }, async () => ({
      contents: await browserAssetsModule(root),
    }));
  },
});

/** The Worker as one module. `root` is the package's folder. */
export async function bundleWorker(root: string, entry = "src/worker.ts"): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(root, entry)],
    absWorkingDir: root,
    bundle: true,
    write: false,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".sql": "text" },
    plugins: [browserAssets(root)],
    logLevel: "silent",
  });
  return outputFiles.map(({ text }) => text).join("");
}
