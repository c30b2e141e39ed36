// The rows of transfers, on either side.
import { and, eq } from "drizzle-orm";
import type { Transfer, TransferStatus, TransferTerms } from "../../../src/operations/wallet.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import type { Identity } from "../context.ts";
import { transfers } from "./schema.ts";

export type TransferRow = typeof transfers.$inferSelect;

interface Details {
  terms: TransferTerms;
  pay_to?: string;
  reference?: string;
}

export const seal = ({ self }: Identity, id: string, details: Details): string =>
  self.get().vault.sealText(`transfer:${id}`, details);

export const detailsOf = ({ self }: Identity, { id, sealed }: TransferRow): Details =>
  self.get().vault.openText(`transfer:${id}`, sealed);

export const findTransfer = ({ store }: Identity, id: string): TransferRow | undefined =>
  store.db.select().from(transfers).where(eq(transfers.id, id)).get();

export function ownTransfer(identity: Identity, id: string, side: TransferRow["side"]): TransferRow {
  const row = findTransfer(identity, id);
  if (row?.side === side) return row;
  throw new Refusal("not_found", `You are the ${side} of no transfer ${id}. See: postern transfer status`);
}

export const updateTransfer = ({ store }: Identity, { n }: TransferRow, change: Partial<TransferRow>) =>
  store.db.update(transfers).set(change).where(eq(transfers.n, n)).returning().get() as TransferRow;

/** Refuses a reference that another transfer has. Case, spaces and a leading 0x make no new one. */
export function claimFor(
  identity: Identity,
  side: TransferRow["side"],
  id: string,
  reference: string,
): string {
  const claim = identity.self.get().vault.tag("transfer", reference.toLowerCase().replace(/^0x| /g, ""));
  const claimed = and(eq(transfers.side, side), eq(transfers.claim, claim));
  const holder = identity.store.db.select().from(transfers).where(claimed).get();
  if (holder && holder.id !== id) throw new Refusal("conflict", "That reference has been used before.");
  return claim;
}

/** A rejection frees the reference, which may be another buyer's. */
export function moveTransfer(identity: Identity, row: TransferRow, status: TransferStatus): TransferRow {
  const { amount, currency } = detailsOf(identity, row).terms;
  identity.chain.append(`anet.transfer.${status}`, {
    id: row.id,
    peer: row.peer,
    side: row.side,
    amount,
    currency,
  });
  return updateTransfer(identity, row, { status, claim: status === "rejected" ? null : row.claim });
}

export function showTransfer(identity: Identity, row: TransferRow): Transfer {
  const { terms, ...details } = detailsOf(identity, row);
  const { aid } = identity.self.get();
  const [buyer, seller] = row.side === "buyer" ? [aid, row.peer] : [row.peer, aid];
  return {
    id: row.id,
    buyer,
    seller,
    status: row.status,
    ...terms,
    ...details,
    created_at: isoTime(row.createdAt),
  };
}

/** Why a seller with this wallet does not take such a transfer. */
export function notTaken(
  { methods, networks }: { methods: string[]; networks: string[] },
  { method, network }: TransferTerms,
): Refusal | undefined {
  const isTaken = methods.includes(method) && (network ? networks.includes(network) : networks.length === 0);
  if (isTaken) return undefined;
  const taken = `${methods.join(", ") || "no transfers"}${networks.length > 0 ? ` on ${networks.join(", ")}` : ""}`;
  return new Refusal(
    "conflict",
    `The seller takes ${taken}. It sets that with: postern wallet set-capability`,
  );
}
