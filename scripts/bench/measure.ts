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

/** Each round's results. The contenders take turns, so that a change in the machine's load falls on all alike. */
export async function takeTurns<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>[]> {
  const results: Record<Name, number>[] = [];
  while (results.length < rounds) {
    const round = {} as Record<Name, number>;
    for (const name in contenders) round[name] = await contenders[name]();
    results.push(round);
  }
  return results;
}

/** Each contender's median. */
export async function interleaved<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<number>>,
): Promise<Record<Name, number>> {
  const results = await takeTurns(rounds, contenders);
  const medians = {} as Record<Name, number>;
  for (const name in contenders) medians[name] = median(results.map((round) => round[name]));
  return medians;
}

const GROWTH_ROUNDS = 101;

/** Each case's time with many entries stored, and that as a multiple of its time with few. */
export async function growth<Store, Case>(
  stores: { few: Store; many: Store },
  cases: Record<string, Case>,
  work: (store: Store, given: Case, name: string) => Promise<unknown>,
): Promise<Figures> {
  const figures: Figures = {};
  for (const [name, given] of Object.entries(cases)) {
    const on = (store: Store) => () => elapsedMs(() => work(store, given, name));
    const { few, many } = await interleaved(GROWTH_ROUNDS, { few: on(stores.few), many: on(stores.many) });
    figures[`${name}_ms`] = many;
    figures[`${name}_ratio`] = many / few;
  }
  return figures;
}
