// What a buyer host allows. Anyone can register, so these bound what strangers can cost a node.
import { KIB, MIB } from "../bytes.ts";
import { Refusal } from "../refusal.ts";
import { DAY_MS, SECOND_MS } from "../time.ts";

export const PER_MINUTE = { address: 1200, agent: 600, session: 300 };
export const REQUESTS_PER_DAY = { sandbox: 2000, verified: 50_000 };
export const REGISTRATIONS_PER_DAY = { address: 20, node: 100 };

export const UNVERIFIED_LIFETIME_MS = 7 * DAY_MS;

export const SANDBOX = { sessions: 8, events: 1000, bytes: 512 * KIB, lifetimeMs: DAY_MS };
export const LIVE = { sessions: 100, events: 2000, bytes: 4 * MIB };

export function refuseIfWaiting(waitMs: number, whose: string): void {
  if (waitMs <= 0) return;
  const seconds = Math.ceil(waitMs / SECOND_MS);
  throw new Refusal("rate_limited", `${whose} has reached its limit. Try again in ${seconds} s.`);
}
