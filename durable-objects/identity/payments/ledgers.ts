// The ledgers on which the identity has an account: its own node's, and those of nodes that it buys from.
import { Refusal } from "../../../src/protocol/refusal.ts";
import { urlProblem } from "../../../src/protocol/url-guard.ts";
import { operatorReach } from "../../runtime/env.ts";
import { knownTarget } from "../agents.ts";
import type { Identity } from "../context.ts";
import { ledgers } from "./schema.ts";

export function rememberLedger({ store }: Identity, url: string): void {
  store.db
    .insert(ledgers)
    .values({ origin: new URL(url).origin })
    .onConflictDoNothing()
    .run();
}

/** The origin of the node that `at` is, or is on; undefined for this node. */
export function nodeAt(identity: Identity, at: string | undefined, origin: string): string | undefined {
  const address = at && (URL.canParse(at) ? at : knownTarget(identity, at, origin)?.url);
  if (!address || new URL(address).origin === origin) return undefined;
  const problem = urlProblem(address, operatorReach(identity.env));
  if (problem) throw new Refusal("bad_request", `The node's URL ${problem}.`);
  return new URL(address).origin;
}
