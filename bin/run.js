// Runs a development command under a recent Node, with the dependencies installed.
import { become, ensureNode } from "./launcher.js";
import { ensureDependencies } from "./setup.js";

await ensureNode();
await ensureDependencies({ dev: true });
const [command, ...args] = process.argv.slice(2);
await become(command, args);
