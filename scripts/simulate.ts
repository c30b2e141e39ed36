// npm run simulate -- [--from SEED] [--seeds COUNT]
import { parseArgs } from "node:util";
import * as z from "zod";
import { simulator } from "../test/simulation/simulate.ts";

const { values } = parseArgs({ options: { from: { type: "string" }, seeds: { type: "string" } } });
const whole = z.coerce.number().int().min(1);
const { from, seeds } = z.object({ from: whole.default(1), seeds: whole.default(1000) }).parse(values);

const simulate = await simulator();
const total = { seeds: 0, failed: 0, tasks: 0, faults: 0 };
for (let seed = from; seed < from + seeds; seed++) {
  const { findings, faults, observed } = await simulate(seed);
  for (const finding of findings) console.log(`seed ${seed}: ${finding}`);
  total.seeds += 1;
  total.failed += Math.sign(findings.length);
  total.tasks += observed?.tasks.length ?? 0;
  total.faults += faults.length;
  if (total.seeds % 10 === 0 || total.seeds === seeds) console.log(JSON.stringify(total));
}
process.exitCode = Math.sign(total.failed);
