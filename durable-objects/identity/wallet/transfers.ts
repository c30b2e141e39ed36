// A transfer is the buyer's word that it has paid elsewhere, and counts once the seller has given its own.
import { and, count, desc, eq, lt, sql } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { canonicalJson } from "../../../src/protocol/json.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Call } from "../../runtime/caller.ts";
import { askAsPeer, wasRefused } from "../as-peer.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { admitRecord } from "../provider/strangers.ts";
import { cardOfAgent, placeOf } from "../signed-cards.ts";
import { transfers } from "./schema.ts";
import {
  claimFor,
  detailsOf,
  findTransfer,
  moveTransfer,
  notTaken,
  ownTransfer,
  seal,
  showTransfer,
  type TransferRow,
  updateTransfer,
} from "./transfer-book.ts";

/** Well inside the requests that one invocation of the free plan may make. */
const ASKED_AT_ONCE = 20;

const isDecided = ({ status }: TransferRow): boolean => status === "acknowledged" || status === "rejected";

/** Sends the buyer's notice, which the seller takes once, and keeps what the seller says of it. */
async function tellSeller(identity: Identity, row: TransferRow, origin: string): Promise<TransferRow> {
  const { id, peer, url } = row;
  const { terms, reference = "" } = detailsOf(identity, row);
  const seller = placeOf({ id: peer, url: url ?? undefined }, origin);
  const { status } = await askAsPeer(identity, seller, "transfer.notice", { id, terms, reference });
  return identity.store.commit(() => {
    const latest = ownTransfer(identity, id, "buyer");
    return latest.status === status || isDecided(latest) ? latest : moveTransfer(identity, latest, status);
  });
}

/** Asks about a few of the transfers that wait for their sellers. One that does not answer stays as it is. */
export async function askSellers(identity: Identity, origin: string, id?: string): Promise<void> {
  const waiting = identity.store.db
    .select()
    .from(transfers)
    .where(
      and(
        eq(transfers.status, "confirmed"),
        eq(transfers.side, "buyer"),
        id ? eq(transfers.id, id) : undefined,
      ),
    )
    .orderBy(sql`random()`)
    .limit(ASKED_AT_ONCE)
    .all();
  await Promise.allSettled(waiting.map((row) => tellSeller(identity, row, origin)));
}

function confirm(identity: Identity, { id, reference }: Input<"transfer.confirm">, { origin }: Call) {
  const created = ownTransfer(identity, id, "buyer");
  const details = detailsOf(identity, created);
  if (details.reference !== undefined && details.reference !== reference)
    throw new Refusal("conflict", `Transfer ${id} has the reference ${details.reference} already.`);
  if (isDecided(created)) return showTransfer(identity, created);
  const claim = claimFor(identity, "buyer", id, reference);
  const row = updateTransfer(identity, created, {
    claim,
    sealed: seal(identity, id, { ...details, reference }),
  });
  return async () => {
    try {
      return showTransfer(identity, await tellSeller(identity, row, origin));
    } catch (error) {
      // With no answer the seller may have it, so the reference stays for the retry.
      if (row.status === "created" && wasRefused(error)) {
        const sealed = seal(identity, id, { ...details, reference: undefined });
        await identity.store.commit(() => updateTransfer(identity, row, { claim: null, sealed }));
      }
      throw error;
    }
  };
}

function roomForStranger({ store, settings }: Identity, buyer: string): string | undefined {
  const { max, per_peer } = settings.get().inbound.pending;
  const { all = 0, own = 0 } =
    store.db
      .select({ all: count(), own: count(sql`nullif(${transfers.peer} = ${buyer}, 0)`) })
      .from(transfers)
      .where(and(eq(transfers.status, "confirmed"), eq(transfers.side, "seller")))
      .get() ?? {};
  return all >= max || own >= per_peer
    ? "The seller has too many transfers that it has yet to acknowledge; try again later."
    : undefined;
}

function takeNotice(identity: Identity, { id, ...notice }: Input<"transfer.notice">, call: Call) {
  const { store, settings } = identity;
  const buyer = call.caller.id;
  const earlier = findTransfer(identity, id);
  if (earlier) {
    const isSame =
      earlier.peer === buyer && canonicalJson(detailsOf(identity, earlier)) === canonicalJson(notice);
    if (!isSame || earlier.side !== "seller" || earlier.status === "created")
      throw new Refusal("conflict", `Another transfer has the id ${id}.`);
    call.leaveNoTrace();
    return { status: earlier.status };
  }
  const refusal = notTaken(settings.get().config.wallet, notice.terms);
  if (refusal) throw refusal;
  admitRecord(identity, call.caller, {
    open: true,
    closed: "The seller takes no transfers from you.",
    full: () => roomForStranger(identity, buyer),
  });
  const claim = claimFor(identity, "seller", id, notice.reference);
  const row = { id, side: "seller", peer: buyer, status: "created", claim, createdAt: store.now() } as const;
  const sealed = seal(identity, id, notice);
  moveTransfer(
    identity,
    store.db
      .insert(transfers)
      .values({ ...row, sealed })
      .returning()
      .get(),
    "confirmed",
  );
  return { status: "confirmed" } as const;
}

function listTransfers(identity: Identity, { id, status, before, limit }: Input<"transfer.status">) {
  const matches = and(
    id ? eq(transfers.id, id) : undefined,
    status && eq(transfers.status, status),
    before === undefined ? undefined : lt(transfers.n, before),
  );
  const { db } = identity.store;
  const rows = db
    .select()
    .from(transfers)
    .where(matches)
    .orderBy(desc(transfers.n))
    .limit(limit + 1)
    .all();
  return {
    transfers: rows.slice(0, limit).map((row) => showTransfer(identity, row)),
    next: rows.length > limit ? rows[limit - 1]?.n : undefined,
  };
}

export const transferHandlers = {
  "transfer.create":
    (identity, { to, ...terms }, { origin }) =>
    async () => {
      const { store, self } = identity;
      const { target, signer } = await cardOfAgent(identity, to, origin);
      if (target.id === self.get().aid) throw new Refusal("bad_request", "A transfer needs another agent.");
      const refusal = notTaken(signer.wallet, terms);
      if (refusal) throw refusal;
      const id = `tr_${randomId()}`;
      const pay_to = signer.wallet.addresses.find((entry) => entry.id === terms.network)?.address;
      const row = { id, side: "buyer", peer: target.id, url: target.url, status: "created" } as const;
      const values = { ...row, sealed: seal(identity, id, { terms, pay_to }), createdAt: store.now() };
      return store.commit(() =>
        showTransfer(identity, store.db.insert(transfers).values(values).returning().get()),
      );
    },

  "transfer.confirm": confirm,
  "transfer.notice": takeNotice,

  "transfer.ack": (identity, { id, reject }) => {
    const row = ownTransfer(identity, id, "seller");
    const status = reject ? "rejected" : "acknowledged";
    if (isDecided(row) && row.status !== status)
      throw new Refusal("conflict", `Transfer ${id} is ${row.status}, and that never changes.`);
    return showTransfer(identity, isDecided(row) ? row : moveTransfer(identity, row, status));
  },

  "transfer.status":
    (identity, filter, { origin }) =>
    async () => {
      if (filter.before === undefined) await askSellers(identity, origin, filter.id);
      return listTransfers(identity, filter);
    },
} satisfies IdentityHandlers;
