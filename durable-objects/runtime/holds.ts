// How any object uses the ledger. It stores its intent first, and ends each hold with an `endHold` job.
import type { Input } from "../../src/operations/index.ts";
import type { HoldRequest } from "../../src/protocol/authorization.ts";
import { callObject, THE_NODE } from "./call-object.ts";
import type { Envelope } from "./caller.ts";
import type { Env } from "./env.ts";
import type { Settle } from "./outbox.ts";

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
