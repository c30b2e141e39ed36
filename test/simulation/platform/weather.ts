import { MINUTE_MS, SECOND_MS } from "../../../src/protocol/time.ts";
import type { Random } from "../random.ts";

/** The highest chance of each fault, each time that it could strike. */
const WORST = {
  "request dropped": 0.08,
  "answer dropped": 0.08,
  "request doubled": 0.08,
  delayed: 0.1,
  evicted: 0.04,
  "transaction failed": 0.02,
  "write lost": 0.04,
  "write saved but reported failed": 0.04,
};

export type Fault = keyof typeof WORST;

export const FAULTS = Object.keys(WORST) as Fault[];

/** Decides which faults strike. Most runs leave some kinds out, so that the others get to go deep. */
export class Weather {
  stormy = false;
  readonly struck: Fault[] = [];
  readonly #random: Random;
  readonly #chances: Map<Fault, number>;

  constructor(random: Random, worst: boolean) {
    this.#random = random;
    const shares = worst ? [1] : [0, 0.25, 1];
    this.#chances = new Map(FAULTS.map((fault) => [fault, WORST[fault] * random.pick(shares)]));
  }

  strikes(fault: Fault): boolean {
    const strikes = this.stormy && this.#random.chance(this.#chances.get(fault) ?? 0);
    if (strikes) this.struck.push(fault);
    return strikes;
  }

  /** The time of one hop. Since it varies, deliveries overtake each other. */
  latency(): number {
    const most = this.strikes("delayed") ? this.#random.pick([SECOND_MS, 20 * SECOND_MS, 3 * MINUTE_MS]) : 20;
    return 1 + this.#random.below(most);
  }
}
