import type { IdentityClient } from "../../client/client.ts";
import { PRESENCE_MS } from "../../protocol/listing.ts";

/** One heartbeat may fail, and the next still come in time. */
const EVERY_MS = PRESENCE_MS / 2;

/** The socket's pings wake no object, so they cannot keep the identity online in the directory. Returns its stop. */
export function keepPresent(me: IdentityClient): () => void {
  // The socket reports a node that is down, and connecting again counts as a heartbeat.
  const timer = setInterval(() => me.run("identity.heartbeat", {}).catch(() => {}), EVERY_MS);
  return () => clearInterval(timer);
}
