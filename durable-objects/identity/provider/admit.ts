import { count, sql } from "drizzle-orm";
import {
  type Arrival,
  admit,
  type Decision,
  type Standing,
  type Usage,
} from "../../../src/protocol/admission.ts";
import type { Trust } from "../../../src/protocol/task-state.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity } from "../context.ts";
import { tasks } from "../schema.ts";
import { tallyKey } from "./tallies.ts";

export function standingOf({ peers }: Identity, { role, id }: Caller): Standing {
  if (role === "operator") return "local";
  return role === "anonymous" ? "anonymous" : (peers.get(id).list ?? "stranger");
}

export const TRUST_OF_STANDING: Record<Standing, Trust> = {
  local: "local",
  trust: "trusted",
  allow: "peer",
  stranger: "public",
  anonymous: "public",
  deny: "public",
};

/** An anonymous caller is counted by its network, which is stored only blinded. */
export const countedAs = ({ self }: Identity, { address }: Caller): string | undefined =>
  address === undefined ? undefined : self.get().vault.tag("address", address).slice(0, 32);

function usageOf({ tallies, inflight, store }: Identity, caller: string): Usage {
  return {
    strangers: () => tallies.get(tallyKey.strangers),
    callsByCaller: (skill) => tallies.get(tallyKey.callsBy(skill, caller)),
    callsByAll: (skill) => tallies.get(tallyKey.calls(skill)),
    inflight: (skill) => inflight.count(skill, caller),
    held: () => {
      const counts = { all: count(), caller: count(sql`nullif(${tasks.peer} = ${caller}, 0)`) };
      return (
        store.db.select(counts).from(tasks).where(sql`${tasks.phase} = 'held'`).get() ?? { all: 0, caller: 0 }
      );
    },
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
