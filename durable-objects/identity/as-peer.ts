// The identity's requests to other identities, ledgers, jobs and subnets, on its own node or another.
import type { Input, OperationName, Output, Request } from "../../src/operations/index.ts";
import { NoAnswer } from "../../src/outbound/link.ts";
import { callNode } from "../../src/outbound/node-api.ts";
import { asLaterStep } from "../../src/protocol/platform-limits.ts";
import { Refusal, type RefusalCode } from "../../src/protocol/refusal.ts";
import { callObject, THE_NODE } from "../runtime/call-object.ts";
import { operatorReach } from "../runtime/env.ts";
import type { Identity } from "./context.ts";
import { asPeer, type Self } from "./keys.ts";
import { followNode } from "./market/node-moves.ts";

const SIGNINGS = 3;

const INCONCLUSIVE: RefusalCode[] = ["unavailable", "internal", "unauthorized"];

/** Whether a failed request may have taken effect all the same, and may succeed if it is sent again. */
export const isInconclusive = (error: unknown): boolean =>
  error instanceof NoAnswer || (error instanceof Refusal && INCONCLUSIVE.includes(error.code));

/** Whether the request certainly took no effect. An answer that cannot be read does not show that. */
export const wasRefused = (error: unknown): boolean =>
  error instanceof Refusal && error.code !== "bad_answer" && !isInconclusive(error);

/**
 * Good credentials are `unauthorized` when the news of a rotation overtakes a request that the old key
 * signed, and when a proxy sends a request twice, so that one copy acts and the other finds its nonce
 * spent. Signing afresh mends both; `ask` must be safe to repeat.
 */
export async function signingAfresh<Value>(
  { self }: Identity,
  ask: (signer: Self) => Promise<Value>,
): Promise<Value> {
  for (let signings = 1; ; signings++) {
    try {
      return await ask(self.get());
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code !== "unauthorized" || signings === SIGNINGS)
        throw signings > 1 ? asLaterStep(error) : error;
    }
  }
}

/** Runs an operation as a peer: on the node at `origin`, or on this one. `aid` names an identity there. */
export function askAsPeer<Name extends OperationName>(
  identity: Identity,
  { origin, aid, ownOrigin = "" }: { origin?: string; aid?: string; ownOrigin?: string },
  name: Name,
  input: Input<Name> & Request<Name>,
): Promise<Output<Name>> {
  const { env } = identity;
  return signingAfresh(identity, (self) =>
    origin
      ? callNode(
          { origin, aid, reach: operatorReach(env), onMoved: (to) => followNode(identity, origin, to) },
          { role: "peer", ...self },
          name,
          input,
        )
      : callObject(env, aid ?? THE_NODE, name, asPeer(self, ownOrigin), input),
  );
}
