import { join } from "node:path";

/** The checkout, or the installed package. */
export const PACKAGE_ROOT = join(import.meta.dirname, "../..");
