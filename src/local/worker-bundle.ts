import { join } from "node:path";
import { build } from "esbuild";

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
    logLevel: "silent",
  });
  return outputFiles.map(({ text }) => text).join("");
}
