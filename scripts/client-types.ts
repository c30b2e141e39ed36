// The declarations of `postern/client`, in one file. They are committed because npm cannot install a
// package globally from a git URL if it has a script that builds it.
import { join } from "node:path";
import { build } from "rolldown";
import { dts } from "rolldown-plugin-dts";
import { PACKAGE_ROOT } from "../src/local/package.ts";

export const CLIENT_TYPES = join(PACKAGE_ROOT, "types/client.d.ts");

export async function clientTypes(): Promise<string> {
  const { output } = await build({
    cwd: PACKAGE_ROOT,
    input: "src/client/index.ts",
    external: "zod",
    logLevel: "silent",
    experimental: { attachDebugInfo: "none" },
    plugins: [dts({ cwd: PACKAGE_ROOT, dtsOnly: true, logger: { ...console, info() {}, warn() {} } })],
    output: { banner: "// Written by `npm run generate`." },
    write: false,
  });
  return `${output[0].code}\n`;
}
