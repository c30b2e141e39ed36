import { and, asc, eq } from "drizzle-orm";
import { randomId, sha256 } from "../../src/protocol/crypto.ts";
import { agentUrl, guestId, newToken } from "../../src/protocol/ids.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { isoTime } from "../../src/protocol/time.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { deliverAfresh } from "./listen/deliver.ts";
import { setList } from "./peers.ts";
import { dropPushesTo } from "./provider/push.ts";
import { tokens } from "./schema.ts";
import { recheckWatchers } from "./tasks/watchers.ts";

type TokenRole = typeof tokens.$inferSelect.role;

const named = (role: TokenRole, name: string) => and(eq(tokens.role, role), eq(tokens.name, name));

const isIssued = ({ store }: Identity, role: TokenRole, name: string): boolean =>
  store.db.select().from(tokens).where(named(role, name)).get() !== undefined;

function issue(identity: Identity, role: TokenRole, name: string) {
  const { store, self, chain } = identity;
  if (isIssued(identity, role, name))
    throw new Refusal("conflict", `The ${role} token "${name}" exists already.`);
  const token = newToken(self.get().aid);
  store.db
    .insert(tokens)
    .values({ hash: sha256(token), role, name, createdAt: store.now() })
    .run();
  chain.append("anet.token.issued", { role, name });
  return { name, created_at: isoTime(store.now()), token };
}

function revoke(identity: Identity, role: TokenRole, name: string) {
  if (!isIssued(identity, role, name)) {
    const command = `postern ${role === "guest" ? "guests" : "token"} list`;
    throw new Refusal("not_found", `There is no ${role} token "${name}". List them with: ${command}`);
  }
  identity.store.db.delete(tokens).where(named(role, name)).run();
  identity.chain.append("anet.token.revoked", { role, name });
  // This closes the token's sockets, and gives what they held to other listeners.
  deliverAfresh(identity);
  recheckWatchers(identity);
  return { name, revoked: true } as const;
}

const list = ({ store }: Identity, role: TokenRole) =>
  store.db
    .select()
    .from(tokens)
    .where(eq(tokens.role, role))
    .orderBy(asc(tokens.name))
    .all()
    .map(({ name, createdAt, cap }) => ({ name, created_at: isoTime(createdAt), cap }));

function setCap({ store, chain }: Identity, name: string, cap: number) {
  const old = store.db.select().from(tokens).where(named("guest", name)).get()?.cap;
  if (old === undefined) throw new Refusal("not_found", `There is no guest token "${name}".`);
  if (old !== cap) {
    store.db.update(tokens).set({ cap }).where(named("guest", name)).run();
    chain.append("anet.policy.changed", { field: "guest_cap", peer: guestId(name), old, new: cap });
  }
  return { name, cap };
}

function onlyToken(identity: Identity): string {
  const [only, ...others] = list(identity, "agent");
  if (!only) throw new Refusal("not_found", "There is no agent token. Issue one with: postern token new");
  if (others.length > 0)
    throw new Refusal("bad_request", "Name the token to replace. List them with: postern token list");
  return only.name;
}

export const tokenHandlers = {
  "token.new": (identity, { name = `token-${randomId().slice(0, 8)}` }) => issue(identity, "agent", name),

  "token.list": (identity) => ({ tokens: list(identity, "agent").map(({ cap: _, ...token }) => token) }),

  "token.revoke": (identity, { name }) => revoke(identity, "agent", name),

  "token.rotate": (identity, { name: asked }, { caller }) => {
    if (caller.token && asked && asked !== caller.token)
      throw new Refusal("forbidden", "An agent may replace only its own token.");
    const name = caller.token ?? asked ?? onlyToken(identity);
    revoke(identity, "agent", name);
    return issue(identity, "agent", name);
  },

  "guests.add": (identity, { name, list, cap }, { origin }) => {
    const issued = issue(identity, "guest", name);
    setList(identity, guestId(name), list);
    setCap(identity, name, cap);
    return { ...issued, peer: guestId(name), url: agentUrl(origin, identity.self.get().aid) };
  },

  "guests.cap": (identity, { name, cap }) => setCap(identity, name, cap),

  "guests.list": (identity) => ({ guests: list(identity, "guest") }),

  "guests.remove": (identity, { name }) => {
    const revoked = revoke(identity, "guest", name);
    setList(identity, guestId(name), null);
    dropPushesTo(identity, guestId(name));
    return revoked;
  },
} satisfies IdentityHandlers;
