// Invites, and the admin's hold on the identities that the node hosts.
import { and, asc, eq, gt, like, lte, or } from "drizzle-orm";
import { randomSecret, sha256 } from "../../src/protocol/crypto.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { isoTime, SECOND_MS } from "../../src/protocol/time.ts";
import { callObject } from "../runtime/call-object.ts";
import { fromNode } from "../runtime/caller.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Hub, HubHandlers, HubJobs } from "./context.ts";
import { createIdentity, dropDefault, hosted, requireHosted } from "./identities.ts";
import { identities, invites } from "./schema.ts";

const ID_PATTERN = /^[0-9a-f]{12}$/;

/** The identity is told at once; the job is there in case that fails. */
const TELLING_RETRY_MS = 5 * SECOND_MS;

const idOf = (hash: string): string => hash.slice(0, 12);

const shown = ({ hash, note, usesLeft, expiresAt }: typeof invites.$inferSelect) => ({
  id: idOf(hash),
  note: note ?? undefined,
  uses_left: usesLeft,
  expires_at: isoTime(expiresAt),
});

const isUsable = ({ store }: Hub) => and(gt(invites.usesLeft, 0), gt(invites.expiresAt, store.now()));

const statusOf = (hub: Hub, aid: string) => hosted(hub, aid)?.status;

/** Sends the standing as it is now, and again if it changed on the way. */
export async function tellStanding(hub: Hub, { aid, origin }: HubJobs["tell"]): Promise<Settle> {
  const status = statusOf(hub, aid);
  if (status !== "removed")
    await callObject(hub.env, aid, "identity.standing", fromNode(origin), {
      suspended: status === "suspended",
    });
  return () => (statusOf(hub, aid) === status ? hub.outbox.clear(`tell:${aid}`) : { retryInMs: 0 });
}

export const joiningHandlers = {
  "invite.new": ({ store }, { uses, expires_in_ms, note }) => {
    store.db
      .delete(invites)
      .where(or(eq(invites.usesLeft, 0), lte(invites.expiresAt, store.now())))
      .run();
    const code = `ji_${randomSecret()}`;
    const invite = { hash: sha256(code), note, usesLeft: uses, expiresAt: store.now() + expires_in_ms };
    return { ...shown(store.db.insert(invites).values(invite).returning().get()), code };
  },

  "invite.list": (hub) => ({
    invites: hub.store.db
      .select()
      .from(invites)
      .where(isUsable(hub))
      .orderBy(asc(invites.expiresAt))
      .all()
      .map(shown),
  }),

  "invite.revoke": ({ store }, { id }) => {
    const revoked =
      ID_PATTERN.test(id) &&
      store.db
        .delete(invites)
        .where(like(invites.hash, `${id}%`))
        .returning()
        .get();
    if (!revoked)
      throw new Refusal("not_found", `There is no invite "${id}". List them with: postern invite list`);
    return { id, revoked: true };
  },

  "identity.join": (hub, { invite: code, ...founding }, { origin }) => {
    const { db } = hub.store;
    const hash = sha256(code);
    const invite = db
      .select()
      .from(invites)
      .where(and(eq(invites.hash, hash), isUsable(hub)))
      .get();
    const earlier = hosted(hub, verifyKeyHistory(founding.keys).aid);
    // A join whose answer was lost can be sent again, though it took the invite's last use.
    if (!invite && earlier?.invite !== idOf(hash))
      throw new Refusal(
        "forbidden",
        "The invite is unknown, used up, revoked or expired. Ask the node's admin for another.",
      );
    if (invite && !earlier)
      db.update(invites)
        .set({ usesLeft: invite.usesLeft - 1 })
        .where(eq(invites.hash, hash))
        .run();
    return createIdentity(hub, founding, origin, idOf(hash));
  },

  "identity.suspend": (hub, { aid, suspended }, { origin }) => {
    requireHosted(hub, aid);
    const status = suspended ? "suspended" : "active";
    hub.store.db.update(identities).set({ status }).where(eq(identities.aid, aid)).run();
    hub.outbox.schedule(`tell:${aid}`, "tell", { aid, origin }, hub.store.now() + TELLING_RETRY_MS);
    return async () => {
      await hub.store.commit(await tellStanding(hub, { aid, origin }));
      return { aid, suspended };
    };
  },

  "identity.forget": (hub, { aid }) => {
    hub.store.db.update(identities).set({ status: "removed", name: "" }).where(eq(identities.aid, aid)).run();
    hub.outbox.clear(`found:${aid}`);
    dropDefault(hub, aid);
    return {};
  },
} satisfies HubHandlers;
