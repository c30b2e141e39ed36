import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

/** The checkout, or the installed package. */
export const PACKAGE_ROOT = join(import.meta.dirname, "../..");

export const VERSION = manifest.version;
