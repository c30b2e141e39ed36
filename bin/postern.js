#!/usr/bin/env node
import { ensureNode, load } from "./launcher.js";

await ensureNode();
const args = process.argv.slice(2);
const command = args.find((arg, at) => !arg.startsWith("-") && !["--id", "--node"].includes(args[at - 1]));
const { main } = await load("cli", "src/cli/main.ts", args.includes("--help") ? "help" : command);
await main(args);
