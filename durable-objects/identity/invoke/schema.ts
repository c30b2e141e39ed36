import type { Attempt } from "../../../src/protocol/invocation.ts";
import type { Tier } from "../../../src/protocol/spending.ts";
import type { Target } from "../agents.ts";

/** An agent, and what its signed card lets it ask. */
export interface Candidate extends Target {
  /** A capability's price, or the ceiling of metered text; 0 if it is free. */
  amount: number;
  ledger: string;
}

/** Each attempt's task carries the whole invocation, which therefore has no row of its own. */
export interface Invocation {
  slot: string;
  maxCredits: number;
  /** Who decides, where the node may not pay by itself. */
  tier: Tier;
  /** This attempt's agent, and then those that are left. */
  candidates: [Candidate, ...Candidate[]];
  earlier: Attempt[];
}
