import { mayRun } from "../../src/operations/declare.ts";
import { declarationOf, type Input, type OperationName } from "../../src/operations/index.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { Call, type Envelope } from "./caller.ts";
import type { Definition, Opened } from "./definition.ts";

/** Inside a commit: who calls, whether the request is fresh and theirs to make, and then its handler. */
export function handleRequest<Context, Names extends OperationName, Jobs>(
  definition: Definition<Context, Names, Jobs>,
  { context, store, nonces, outbox }: Opened<Context, Jobs>,
  operation: Names,
  envelope: Envelope,
  input: unknown,
) {
  const { credential, origin, relayed = false } = envelope;
  const caller = definition.authenticate(context, credential);
  const nonce = "nonce" in credential ? credential.nonce : undefined;
  const nonceKey = nonce && `${caller.id}:${nonce}`;
  if (nonceKey) nonces.check(nonceKey);

  const { role, notInConsole } = declarationOf(operation);
  if (!mayRun(role, caller.role)) {
    throw new Refusal(
      "forbidden",
      `${operation} needs the ${role} role, and this caller's is ${caller.role}.`,
    );
  }
  if (notInConsole && caller.consoleSession)
    throw new Refusal("forbidden", `${operation} needs the owner key itself, not a console session.`);
  definition.restrict?.(context, operation, caller);
  const call = new Call(caller, origin, nonce);
  const written = store.meter.unsaved;
  outbox.deferring = relayed;
  try {
    const outcome = definition.handlers[operation](context, input as Input<Names>, call);
    if (nonceKey && call.trace === "nonce") {
      const changed = store.meter.unsaved !== written;
      if (changed || (definition.affordsNonce?.(context, caller) ?? true)) nonces.spend(nonceKey);
    }
    if (call.trace !== "none") definition.acted?.(context, call);
    return outcome;
  } finally {
    outbox.deferring = false;
  }
}
