// The wallet: what the identity and others publish about being paid, and what it has taken and paid.
import { count, eq } from "drizzle-orm";
import { AMOUNT_DECIMALS, type Transfer } from "../../../src/operations/wallet.ts";
import { costOf, tariffOf } from "../../../src/protocol/wallet.ts";
import { askAsPeer } from "../as-peer.ts";
import { applyConfig } from "../configure.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { cardOfAgent } from "../signed-cards.ts";
import { transfers } from "./schema.ts";
import { showTransfer } from "./transfer-book.ts";
import { askSellers } from "./transfers.ts";

const ownWallet = ({ self, settings }: Identity) => ({
  aid: self.get().aid,
  ...settings.get().config.wallet,
});

async function walletOf(identity: Identity, agent: string | undefined, origin: string) {
  if (!agent) return ownWallet(identity);
  const { aid, wallet } = (await cardOfAgent(identity, agent, origin)).signer;
  return { aid, ...wallet };
}

/** In whole units of the last decimal place, so that no sum is rounded. */
function sumOf(paid: Transfer[]): string {
  const units = paid.reduce((sum, { amount }) => {
    const [whole, fraction = ""] = amount.split(".");
    return sum + BigInt(whole + fraction.padEnd(AMOUNT_DECIMALS, "0"));
  }, 0n);
  const digits = String(units).padStart(AMOUNT_DECIMALS + 1, "0");
  return `${digits.slice(0, -AMOUNT_DECIMALS)}.${digits.slice(-AMOUNT_DECIMALS)}`.replace(/\.?0*$/, "");
}

function totalOf(paid: Transfer[]) {
  const byCurrency = [...Map.groupBy(paid, ({ currency }) => currency)];
  return {
    count: paid.length,
    amounts: Object.fromEntries(byCurrency.map(([code, some]) => [code, sumOf(some)])),
  };
}

function transferTotals(identity: Identity) {
  const { db } = identity.store;
  const { aid } = identity.self.get();
  const rows = db.select().from(transfers).where(eq(transfers.status, "acknowledged")).all();
  const counted = rows.map((row) => showTransfer(identity, row));
  return {
    received: totalOf(counted.filter(({ seller }) => seller === aid)),
    sent: totalOf(counted.filter(({ buyer }) => buyer === aid)),
    pending:
      db.select({ all: count() }).from(transfers).where(eq(transfers.status, "confirmed")).get()?.all ?? 0,
  };
}

export const priceHandlers = {
  "wallet.info":
    (identity, { agent }, { origin }) =>
    () =>
      walletOf(identity, agent, origin),

  "wallet.estimate":
    (identity, { agent, ...usage }, { origin }) =>
    async () => {
      const { aid, ...wallet } = await walletOf(identity, agent, origin);
      const tariff = tariffOf(wallet);
      return { aid, credits: tariff ? costOf(tariff, usage) : 0 };
    },

  "wallet.stats":
    (identity, _input, { origin }) =>
    async () => {
      await askSellers(identity, origin);
      const credits = await askAsPeer(identity, { origin: undefined }, "ledger.totals", {});
      return { credits, transfers: transferTotals(identity) };
    },

  "wallet.set": (identity, { model, ...change }) => {
    const current = identity.settings.get().config.wallet;
    const { pricing } = change;
    const others = current.models.filter(({ id }) => id !== model);
    const forModel = model &&
      pricing !== undefined && {
        pricing: current.pricing,
        models: pricing ? [...others, { id: model, ...pricing }] : others,
      };
    applyConfig(identity, { wallet: { ...current, ...change, ...forModel } }, { dry_run: false });
    return ownWallet(identity);
  },
} satisfies IdentityHandlers;
