// How any object uses the ledger. It stores its intent first, and ends each hold with an `endHold` job.
import { eq } from "drizzle-orm";
import type { Input } from "../../src/operations/index.ts";
import type { HoldKey } from "../../src/operations/ledger.ts";
import type { HoldRequest } from "../../src/protocol/authorization.ts";
import { callObject, THE_NODE } from "./call-object.ts";
import type { Envelope } from "./caller.ts";
import type { Env } from "./env.ts";
import type { Settle } from "./outbox.ts";
import { jobs } from "./schema.ts";
import type { Store } from "./store.ts";

export type HoldEnding = { capture: Input<"ledger.capture"> } | { release: Input<"ledger.release"> };

const AS_NODE: Envelope = { credential: { kind: "node" }, origin: "" };

/** If this throws, the hold may exist: try again, or release it. */
export const placeHold = (env: Env, request: HoldRequest) =>
  callObject(env, THE_NODE, "ledger.hold", AS_NODE, request);

/** A failure throws, so the outbox tries until the ledger has answered. */
export async function endHold({ env }: { env: Env }, ending: HoldEnding): Promise<Settle> {
  if ("capture" in ending) await callObject(env, THE_NODE, "ledger.capture", AS_NODE, ending.capture);
  else await callObject(env, THE_NODE, "ledger.release", AS_NODE, ending.release);
  return () => {};
}

/** After a restore: the holds that are neither among the object's `open` ones nor waiting for their `endHold`. */
export function unclaimed({ db }: Store, doubtful: HoldKey[], open: (string | null)[]): HoldKey[] {
  const queued = db.select().from(jobs).where(eq(jobs.kind, "endHold")).all();
  const ending = queued.flatMap(({ payload }) => Object.values(payload as HoldEnding).map(({ id }) => id));
  const claimed = new Set([...open, ...ending]);
  return doubtful.filter(({ id }) => !claimed.has(id));
}
