// The limits, the payee list and the balance.
import { asc, eq } from "drizzle-orm";
import { AID_PATTERN } from "../../../src/protocol/ids.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import { withTarget } from "../agents.ts";
import { askAsPeer } from "../as-peer.ts";
import { applyConfig } from "../configure.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { nodeAt, rememberLedger } from "./ledgers.ts";
import { payees } from "./schema.ts";
import { isPayee, spendingOf } from "./spending.ts";

function setPayee(identity: Identity, aid: string, listed: boolean) {
  if (!AID_PATTERN.test(aid)) throw new Refusal("bad_request", "Only an agent with an AID can be paid.");
  const { store, chain } = identity;
  const changed = isPayee(identity, aid) !== listed;
  if (changed) {
    if (listed) store.db.insert(payees).values({ aid, listedAt: store.now() }).run();
    else store.db.delete(payees).where(eq(payees.aid, aid)).run();
    chain.append("anet.policy.changed", { field: "payees", peer: aid, old: !listed, new: listed });
  }
  return { aid, listed, changed };
}

export const walletHandlers = {
  "payments.show": spendingOf,

  "payments.set": (identity, { dry_run, ...limits }) =>
    applyConfig(
      identity,
      { payments: { ...identity.settings.get().config.payments, ...limits } },
      { dry_run },
    ),

  "payments.balance": (identity, { at }, call) => {
    const origin = nodeAt(identity, at, call.origin);
    return async () => {
      const standing = await askAsPeer(identity, { origin }, "ledger.account", {});
      if (origin && standing.balance > 0) await identity.store.commit(() => rememberLedger(identity, origin));
      return { ...standing, limits: spendingOf(identity) };
    };
  },

  "payments.statement": (identity, { at, ...page }, call) => {
    const origin = nodeAt(identity, at, call.origin);
    return () => askAsPeer(identity, { origin }, "ledger.statement", page);
  },

  "payees.add": (identity, { aid }, { origin }) =>
    withTarget(identity, aid, origin, ({ id }) => setPayee(identity, id, true)),

  "payees.remove": (identity, { aid }, { origin }) =>
    withTarget(identity, aid, origin, ({ id }) => setPayee(identity, id, false)),

  "payees.list": ({ store }) => {
    const rows = store.db.select().from(payees).orderBy(asc(payees.listedAt)).all();
    return { payees: rows.map(({ aid, listedAt }) => ({ aid, since: isoTime(listedAt) })) };
  },
} satisfies IdentityHandlers;
