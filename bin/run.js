// Runs a development command under a recent Node, with the dependencies installed.
import { become, ensureDependencies, ensureNode } from "./launcher.js";

await ensureNode();
await ensureDependencies({ dev: true });
const [command, ...args] = process.argv.slice(2);
await become(command, args);
