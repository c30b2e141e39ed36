// Calls of capabilities whose service only a listener can reach.
import type { ServiceAnswer, ServiceCall } from "../../../src/outbound/service.ts";
import type { Hello } from "../../../src/protocol/listen.ts";
import { servingProof } from "../../../src/protocol/local-service.ts";
import { outcomeOfFailure } from "../../../src/protocol/outcome.ts";
import type { Identity } from "../context.ts";
import { type Listener, presentListeners, send } from "./listeners.ts";

const isOperator = ({ credential }: Listener): boolean => credential.kind === "owner";

/** Claims are kept at one short length, because a socket's attachment is small. */
const operatorsClaim = (capability: string): string => servingProof(capability, "");

export const claimsOf = (listener: Listener, { serves }: Hello): string[] =>
  serves.flatMap(({ id, proof }) => (isOperator(listener) ? operatorsClaim(id) : (proof ?? [])));

/**
 * Why the listener gets no calls of this capability, if it gets none. What it answers is signed as the
 * service's result, so an agent's token alone is not enough: it must hold the service's token too.
 */
export function whyNotServing({ settings }: Identity, listener: Listener, id: string): string | undefined {
  const { capability, config, tokens } = settings.get();
  const served = capability(id);
  if (!served?.local) return "the node's config has no such local capability; apply this file first";
  if (isOperator(listener)) return listener.claims.includes(operatorsClaim(id)) ? undefined : "not offered";
  const token = tokens[served.token_file ?? config.modules.service.token_file ?? ""];
  return token && listener.claims.includes(servingProof(id, token))
    ? undefined
    : "an agent token serves a capability only with the token_file that the node's config has for it";
}

/** Of a local service. A node on the operator's own machine calls loopback itself. */
export const isBeyondReach = ({ url, reach }: ServiceCall): boolean =>
  !reach.loopback || url.startsWith("unix:");

/** The call is sent once. If no answer comes, nobody knows whether it ran. */
export async function callThroughListener(identity: Identity, call: ServiceCall): Promise<ServiceAnswer> {
  const { taskId, capability, caller, callback, timeoutMs, body } = call;
  const listener = presentListeners(identity).find((one) => !whyNotServing(identity, one, capability));
  if (!listener) return outcomeOfFailure("unreachable");

  const { calls } = identity.listening;
  // Random, so that an answer which outlived the object's memory of its call cannot settle another.
  const id = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
  const { promise, resolve } = Promise.withResolvers<ServiceAnswer>();
  const timer = setTimeout(() => resolve(outcomeOfFailure("timeout")), timeoutMs);
  calls.set(id, { listener: listener.id, settle: resolve });
  try {
    send(listener, { type: "call", id, call: { taskId, capability, caller, callback, timeoutMs, body } });
    return await promise;
  } finally {
    clearTimeout(timer);
    calls.delete(id);
  }
}
