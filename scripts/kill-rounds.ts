// npm run kill-rounds -- [--rounds COUNT]
import { parseArgs } from "node:util";
import * as z from "zod";
import { killRounds } from "../test/simulation/kills.ts";

const { values } = parseArgs({ options: { rounds: { type: "string", default: "50" } } });
const rounds = z.coerce.number().int().min(1).parse(values.rounds);

const { findings, tasks } = await killRounds(rounds, (round) => console.error(`round ${round} of ${rounds}`));
for (const finding of findings) console.log(finding);
console.log(JSON.stringify({ rounds, tasks, findings: findings.length }));
process.exitCode = Math.sign(findings.length);
