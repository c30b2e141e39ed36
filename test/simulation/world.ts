// What the workload and the checker need, so that both run on the simulated platform and on workerd.
import type * as Client from "../../src/client/index.ts";
import type { Random } from "./random.ts";

export interface Node {
  origin: string;
  adminKey: string;
}

/** The arguments of a call tell the service how to answer, and it answers with them. */
export type Order = { status: number; takesMs: number; note: string; busyAtFirst?: boolean };

/** One request that the service acted on. */
export interface ServiceRun {
  task: string;
  at: number;
  order: Order;
}

/** What the service does, wherever it runs. */
export class Service {
  readonly runs: ServiceRun[] = [];
  readonly #turnedAway = new Set<string>();

  /** Returns the status of its answer. */
  take(run: ServiceRun): number {
    const { busyAtFirst, note, status } = run.order;
    if (busyAtFirst && !this.#turnedAway.has(note)) {
      this.#turnedAway.add(note);
      return 503;
    }
    this.runs.push(run);
    return status;
  }
}

export interface World {
  client: typeof Client;
  nodes: Node[];
  service: { url: string; runs: ServiceRun[] };
  random: Random;
  /** The unit of the agents' pauses and of the jobs' deadlines. */
  beatMs: number;
  sleep(ms: number): Promise<void>;
}

/** What an object has on disk. */
export interface Stored {
  name: string;
  alarm: number | undefined;
  rows(query: string): Record<string, unknown>[];
}
