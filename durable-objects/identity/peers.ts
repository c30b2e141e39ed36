import { asc, eq, isNotNull } from "drizzle-orm";
import type { Input } from "../../src/operations/index.ts";
import type { PeerList } from "../../src/protocol/admission.ts";
import { AID_PATTERN } from "../../src/protocol/ids.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { isoTime } from "../../src/protocol/time.ts";
import { knownTarget, type Target, withTarget } from "./agents.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { deliverAfresh } from "./listen/deliver.ts";
import { evidenceName } from "./peer-book.ts";
import { cancelTasksOf } from "./provider/cancel.ts";
import { peers } from "./schema.ts";

export function setList(identity: Identity, aid: string, list: PeerList | null) {
  const old = identity.peers.get(aid).list ?? null;
  if (old !== list) {
    identity.peers.update(aid, {
      list,
      listedAt: identity.store.now(),
      ...(!list && { name: null, token: null }),
    });
    identity.chain.append("anet.policy.changed", { field: "peers", peer: evidenceName(aid), old, new: list });
    if (list === "deny") cancelTasksOf(identity, aid);
    else deliverAfresh(identity);
  }
  return { aid, list, changed: old !== list };
}

function pinAddress(identity: Identity, { id, url }: Target, { name, token }: Input<"peers.set">): void {
  const namesake = name && identity.store.db.select().from(peers).where(eq(peers.name, name)).get();
  if (namesake && namesake.id !== id) {
    throw new Refusal(
      "conflict",
      `"${name}" is the name of ${namesake.id}; free it with: postern peers remove ${name}`,
    );
  }
  if (token && (AID_PATTERN.test(id) || !url)) {
    throw new Refusal(
      "bad_request",
      "A token is only for a stock A2A server; Postern identities sign their requests.",
    );
  }
  const sealed = token && identity.self.get().vault.sealText(`peer:${id}`, token);
  if (name || url) identity.peers.update(id, { name, url, token: sealed });
}

export const peerHandlers = {
  "peers.set": (identity, request, { origin }) =>
    withTarget(identity, request.aid, origin, (target) => {
      pinAddress(identity, target, request);
      return setList(identity, target.id, request.list);
    }),

  "peers.remove": (identity, { aid }, { origin }) =>
    setList(identity, knownTarget(identity, aid, origin)?.id ?? aid, null),

  "peers.resolve": (identity, { agent }, { origin }) =>
    withTarget(identity, agent, origin, ({ id, url }) => ({
      aid: id,
      url,
      keys: identity.peers.get(id).keys ?? undefined,
    })),

  "peers.list": ({ store }) => {
    const rows = store.db
      .select()
      .from(peers)
      .where(isNotNull(peers.list))
      .orderBy(asc(peers.listedAt))
      .all();
    const listed = rows.flatMap(({ id, list, listedAt, name, url }) =>
      list
        ? { aid: id, list, since: isoTime(listedAt ?? 0), name: name ?? undefined, url: url ?? undefined }
        : [],
    );
    return { peers: listed };
  },
} satisfies IdentityHandlers;
