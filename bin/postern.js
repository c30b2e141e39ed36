#!/usr/bin/env node
import module from "node:module";
import { cache, ensureNode, load } from "./launcher.js";

await ensureNode();
module.enableCompileCache(`${cache}/compiled`);
const { main } = await load("cli", "src/cli/main.ts");
await main(process.argv.slice(2));
