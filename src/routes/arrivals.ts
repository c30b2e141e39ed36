import { callObject } from "../../durable-objects/runtime/call-object.ts";
import type { Credential } from "../../durable-objects/runtime/caller.ts";
import type { Input, Output } from "../operations/index.ts";
import type { Session } from "./request.ts";
import { socketMessages } from "./socket-messages.ts";
import { connect } from "./watch.ts";

/** Holds `inbound.next` until a task arrives. Each look checks the caller again, so a revoked token gets none. */
export async function awaitArrival(
  session: Session,
  input: Input<"inbound.next">,
): Promise<Output<"inbound.next">> {
  const { env, objectName, envelope } = session;
  const look = (credential: Credential) =>
    callObject(env, objectName, "inbound.next", { ...envelope, credential }, input);
  let found = await look(envelope.credential);
  if (found.task || input.wait_ms === 0) return found;

  // The first look has spent a signed request's nonce.
  const { credential } = envelope;
  const again = credential.kind === "owner" ? { ...credential, nonce: undefined } : credential;
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), input.wait_ms);
  try {
    while (!timeout.signal.aborted) {
      const socket = await connect(session, `/arrivals?after=${input.after}`);
      for await (const _news of socketMessages(socket, timeout.signal)) {
        found = await look(again);
        if (found.task) return found;
      }
    }
    return found;
  } finally {
    clearTimeout(timer);
  }
}
