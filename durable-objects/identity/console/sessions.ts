import { and, asc, eq, gt, lte } from "drizzle-orm";
import { LINK_LIFETIME_MS } from "../../../src/operations/console.ts";
import { randomId, sha256 } from "../../../src/protocol/crypto.ts";
import { newToken } from "../../../src/protocol/ids.ts";
import { Refusal, unauthorized } from "../../../src/protocol/refusal.ts";
import { isoTime, MINUTE_MS } from "../../../src/protocol/time.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { consoleSessions as sessions } from "./schema.ts";

type Row = typeof sessions.$inferSelect;

const isLive = ({ store, self }: Identity) =>
  and(gt(sessions.expiresAt, store.now()), eq(sessions.ownerKey, self.get().history.current.owner_key));

const find = (identity: Identity, hash: string, opened: boolean): Row | undefined =>
  identity.store.db
    .select()
    .from(sessions)
    .where(and(eq(sessions.hash, hash), eq(sessions.opened, opened), isLive(identity)))
    .get();

const view = ({ id, opened, createdAt, expiresAt }: Row) => ({
  id,
  opened,
  created_at: isoTime(createdAt),
  expires_at: isoTime(expiresAt),
});

export function consoleCaller(identity: Identity, hash: string): Caller | undefined {
  const session = find(identity, hash, true);
  return session && { role: "operator", id: identity.self.get().aid, consoleSession: session.id };
}

export const consoleHandlers = {
  "console.open": ({ store, self }, { minutes, findings }, { origin }) => {
    const { aid, history } = self.get();
    const [link, now] = [newToken(aid), store.now()];
    const row = {
      hash: sha256(link),
      id: randomId().slice(0, 8),
      opened: false,
      ownerKey: history.current.owner_key,
      minutes,
      createdAt: now,
      expiresAt: now + LINK_LIFETIME_MS,
      findings,
    };
    store.db.delete(sessions).where(lte(sessions.expiresAt, now)).run();
    store.db.insert(sessions).values(row).run();
    // Browsers send no fragment, so neither a log nor a link preview sees the secret.
    return { ...view(row), url: `${origin}/console/enter#${link}` };
  },

  "console.enter": (identity, { link }) => {
    const { store, self, chain } = identity;
    const row = find(identity, sha256(link), false);
    if (!row) throw unauthorized();
    const [secret, expiresAt] = [newToken(self.get().aid), store.now() + row.minutes * MINUTE_MS];
    store.db
      .update(sessions)
      .set({ hash: sha256(secret), opened: true, expiresAt })
      .where(eq(sessions.hash, row.hash))
      .run();
    chain.append("anet.console.opened", { session: row.id, expires_at: isoTime(expiresAt) });
    return { secret, expires_at: isoTime(expiresAt) };
  },

  "console.list": (identity, _input, { caller }) => {
    const { db } = identity.store;
    const live = db.select().from(sessions).where(isLive(identity)).orderBy(asc(sessions.createdAt)).all();
    const own = live.find(({ id }) => id === caller.consoleSession);
    return { sessions: live.map(view), own: own && { ...view(own), findings: own.findings } };
  },

  "console.revoke": (identity, { id }) => {
    const ended = identity.store.db
      .delete(sessions)
      .where(and(isLive(identity), id === undefined ? undefined : eq(sessions.id, id)))
      .returning()
      .all();
    if (id !== undefined && ended.length === 0)
      throw new Refusal("not_found", `There is no console session "${id}". See: postern console list`);
    for (const { id: session, opened } of ended)
      if (opened) identity.chain.append("anet.console.revoked", { session });
    return { revoked: ended.length };
  },
} satisfies IdentityHandlers;
