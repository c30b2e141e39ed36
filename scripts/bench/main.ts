// npm run bench -- [NAME…] [--json]. Each file in benchmarks/ exports one `Benchmark`.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import type { Benchmark, Figures } from "./measure.ts";

const folder = join(import.meta.dirname, "benchmarks");
const known = readdirSync(folder).map((file) => basename(file, ".ts"));
const { values, positionals } = parseArgs({ options: { json: { type: "boolean" } }, allowPositionals: true });

const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`No benchmark is called "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

const results: Record<string, Figures> = {};
for (const name of positionals.length > 0 ? positionals : known) {
  const { description, run }: Benchmark = (await import(join(folder, `${name}.ts`))).default;
  console.error(`${name}: ${description}`);
  const figures = Object.entries(await run()).map(
    ([key, value]) => [key, Number(value.toPrecision(3))] as const,
  );
  results[name] = Object.fromEntries(figures);
  if (!values.json)
    console.log(`${figures.map(([key, value]) => `  ${key.padEnd(40)}${value}`).join("\n")}\n`);
}
if (values.json)
  console.log(JSON.stringify(positionals.length === 1 ? Object.values(results)[0] : results, null, 2));
