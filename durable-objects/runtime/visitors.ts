// Who calls a job or a subnet: any AID that signs, from this node or another.
import { agentUrl } from "../../src/protocol/ids.ts";
import { extendsHistory, type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { unauthorized } from "../../src/protocol/refusal.ts";
import { urlProblem } from "../../src/protocol/url-guard.ts";
import { type Call, type Caller, type Credential, nodeWideCaller } from "./caller.ts";
import { callerReach, type Env } from "./env.ts";
import type { Store } from "./store.ts";

export const pinnedFor = (store: Store, aid: string) => store.read<string>(`keys:${aid}`);

export function isRetired(store: Store, history: KeyHistory): boolean {
  const pinned = pinnedFor(store, history.aid);
  return pinned !== undefined && !extendsHistory(history, verifyKeyHistory(pinned));
}

/** `founder` is hosted here and comes by RPC, so a signed request in its name has a stolen or retired key. */
export function identifyVisitor(store: Store, credential: Credential, founder: () => string): Caller {
  if (credential.kind !== "peer") return nodeWideCaller(credential);
  const history = verifyKeyHistory(credential.keys);
  if (isRetired(store, history)) throw unauthorized();
  if (credential.nonce && history.aid === founder()) throw unauthorized();
  return { role: "peer", id: history.aid, history };
}

/** A history with no rotation needs no row: the AID itself commits to it. */
export function pinVisitor({ store }: { store: Store }, { caller: { history } }: Call): void {
  if (!history) return;
  // A request that waited for another object may have been overtaken by the news of a rotation.
  if (isRetired(store, history)) throw unauthorized();
  if (history.events.length > 1 && pinnedFor(store, history.aid) !== history.encoded)
    store.write(`keys:${history.aid}`, history.encoded);
}

/** Where the caller says that it takes tasks, or null if this node cannot send there. */
export function addressOf(env: Env, { caller, origin }: Call, node: string | undefined): string | null {
  const given = node && URL.parse(node)?.origin;
  return given && (given === origin || !urlProblem(given, callerReach(env)))
    ? agentUrl(given, caller.id)
    : null;
}
