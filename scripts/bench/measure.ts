export type Figures = Record<string, number>;

export interface Benchmark {
  description: string;
  run(): Promise<Figures>;
}

export const median = (values: number[]): number =>
  values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)] ?? Number.NaN;

export async function elapsedMs(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each contender's median. They take turns, so that a change in the machine's load falls on all alike. */
export async function interleaved<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => Promise<number>>(contenders).map(([name, run]) => ({
    name,
    run,
    seen: [] as number[],
  }));
  for (let round = 0; round < rounds; round++) for (const { run, seen } of runs) seen.push(await run());
  return Object.fromEntries(runs.map(({ name, seen }) => [name, median(seen)])) as Record<Name, number>;
}
