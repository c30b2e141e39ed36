// Wrangler's build step. It writes under the working folder, since an installed package may be read-only.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "./launcher.js";

const { browserAssetsModule } = await load("browser-assets", "src/local/browser-assets.ts");
mkdirSync(".wrangler", { recursive: true });
writeFileSync(".wrangler/browser-assets.js", await browserAssetsModule(join(import.meta.dirname, "..")));
