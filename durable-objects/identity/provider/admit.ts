import { and, count, eq, ne, sql } from "drizzle-orm";
import {
  type Arrival,
  admit,
  type Decision,
  type Destination,
  type Standing,
  type Usage,
} from "../../../src/protocol/admission.ts";
import type { Trust } from "../../../src/protocol/task-state.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity } from "../context.ts";
import { tasks, unread } from "../schema.ts";
import { tallyKey } from "./tallies.ts";

export function standingOf({ peers }: Identity, { role, id, inAllowedSubnet }: Caller): Standing {
  if (role === "operator") return "local";
  return role === "anonymous"
    ? "anonymous"
    : (peers.get(id).list ?? (inAllowedSubnet ? "member" : "stranger"));
}

export const TRUST_OF_STANDING: Record<Standing, Trust> = {
  local: "local",
  trust: "trusted",
  allow: "peer",
  member: "public",
  stranger: "public",
  anonymous: "public",
  deny: "public",
};

/** An anonymous caller is counted by its network, which is stored only blinded. */
export const countedAs = ({ self }: Identity, { address }: Caller): string | undefined =>
  address === undefined ? undefined : self.get().vault.tag("address", address).slice(0, 32);

/** A notification whose fee is being held has its place already. */
const WAITING_AT = {
  deliver: sql`${tasks.n} IN (SELECT ${unread.task} FROM ${unread})`,
  hold: sql`(${tasks.phase} = 'held' OR ${tasks.phase} = 'funding')`,
  notify: sql`(${tasks.phase} = 'notified' OR ${tasks.phase} = 'funding')`,
};

function countWaiting({ store }: Identity, caller: string, at: Destination, listed: boolean) {
  const isCallers = sql`nullif(coalesce(${tasks.countedAs}, ${tasks.peer}) = ${caller}, 0)`;
  const counted = store.db
    .select({ all: count(), caller: count(isCallers) })
    .from(tasks)
    .where(and(WAITING_AT[at], (listed ? ne : eq)(tasks.trust, "public")));
  return counted.get() ?? { all: 0, caller: 0 };
}

function usageOf(identity: Identity, caller: string): Usage {
  const { tallies, inflight } = identity;
  return {
    strangers: () => tallies.get(tallyKey.strangers),
    callsByCaller: (skill) => tallies.get(tallyKey.callsBy(skill, caller)),
    callsByAll: (skill) => tallies.get(tallyKey.calls(skill)),
    inflight: (skill) => inflight.count(skill, caller),
    waiting: (at, listed) => countWaiting(identity, caller, at, listed),
  };
}

/** Puts the identity's config and counters before the admission rules. `caller` is whose quota applies. */
export function decide(identity: Identity, caller: string, arrival: Omit<Arrival, "now">): Decision {
  const decision = admit(
    identity.settings.get(),
    { ...arrival, now: identity.store.now() },
    usageOf(identity, caller),
  );
  if (decision.verdict === "refuse") identity.chain.countRefusal(decision.reason);
  return decision;
}
