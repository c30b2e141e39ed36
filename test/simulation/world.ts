// What the workload and the checker need, so that both run on the simulated platform and on workerd.
import type * as Client from "../../src/client/index.ts";
import type { Random } from "./random.ts";

export interface Node {
  origin: string;
  adminKey: string;
}

/** One request that reached the service. */
export interface ServiceRun {
  task: string;
  at: number;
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

/** The arguments of a call tell the service how to answer, and it answers with them. */
export type Order = { status: number; takesMs: number; note: string };
