import { timingSafeEqual } from "node:crypto";
import { eq } from "drizzle-orm";
import { toBytes } from "../../src/protocol/bytes.ts";
import { sha256 } from "../../src/protocol/crypto.ts";
import { guestId } from "../../src/protocol/ids.ts";
import { extendsHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { unauthorized } from "../../src/protocol/refusal.ts";
import { type Caller, type Credential, nodeWideCaller } from "../runtime/caller.ts";
import { consoleCaller } from "./console/sessions.ts";
import type { Identity } from "./context.ts";
import { tokens } from "./schema.ts";

/** Good for one task, and derived, so that it costs no row. */
export const callbackToken = ({ self }: Identity, taskId: string): string =>
  self.get().vault.tag("callback", taskId);

export function authenticate(identity: Identity, credential: Credential): Caller {
  const caller = identify(identity, credential);
  if (!caller) throw unauthorized();
  return caller;
}

export function identify(identity: Identity, credential: Credential): Caller | undefined {
  switch (credential.kind) {
    case "owner": {
      const { aid, history } = identity.self.get();
      const owns = credential.aid === aid && credential.key === history.current.owner_key;
      return owns ? { role: "operator", id: aid } : undefined;
    }
    case "peer": {
      const self = identity.self.get();
      const history = verifyKeyHistory(credential.keys);
      const known = history.aid === self.aid ? self.history : identity.peers.keysOf(history.aid);
      return !known || extendsHistory(history, known)
        ? { role: "peer", id: history.aid, history }
        : undefined;
    }
    case "bearer": {
      const token = identity.store.db.select().from(tokens).where(eq(tokens.hash, credential.hash)).get();
      return (
        token && {
          role: token.role,
          token: token.name,
          id: token.role === "guest" ? guestId(token.name) : identity.self.get().aid,
        }
      );
    }
    case "console":
      return consoleCaller(identity, credential.hash);
    case "callback": {
      const [given, expected] = [credential.token, callbackToken(identity, credential.taskId)];
      const matches = timingSafeEqual(toBytes(sha256(given)), toBytes(sha256(expected)));
      return matches ? { role: "service", id: credential.taskId } : undefined;
    }
    default:
      return nodeWideCaller(credential);
  }
}
