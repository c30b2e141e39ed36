// Keeping a file past its free days, for credits on this node's ledger.
import type { Input, Output } from "../../../src/operations/index.ts";
import { credits, holdIdOf } from "../../../src/protocol/authorization.ts";
import { MAX_RENT_DAYS, rentAccount, rentFor } from "../../../src/protocol/files.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { DAY_MS } from "../../../src/protocol/time.ts";
import { LEASE_MS } from "../../runtime/alarm.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Later } from "../../runtime/definition.ts";
import { placeHold } from "../../runtime/holds.ts";
import { ledgerIdOf } from "../../runtime/ledger-id.ts";
import type { Identity } from "../context.ts";
import { authorize, remedy } from "../payments/spending.ts";
import { changeFile, FREE_MS, fileWithId, hasRoom, type StoredFile, showFile } from "./catalog.ts";

type Extended = Output<"blob.extend">;

const longer = (file: StoredFile, days: number): StoredFile => ({
  ...file,
  pool: "rented",
  expiresAt: file.expiresAt + days * DAY_MS,
});

function obstacleTo(identity: Identity, file: StoredFile, days: number): string | undefined {
  if (file.state !== "stored") return "The file has not arrived whole yet.";
  if (file.pool === "calls") return "A call's files go when the call ends.";
  if (longer(file, days).expiresAt > identity.store.now() + FREE_MS + MAX_RENT_DAYS * DAY_MS)
    return `Rent is paid ${MAX_RENT_DAYS} days ahead at most.`;
  if (file.pool !== "rented" && !hasRoom(identity, "rented", file.size))
    return "Rented storage is full. See what is in it with: postern blob list";
  return undefined;
}

export function extendFile(
  identity: Identity,
  file: StoredFile,
  { days, dry_run }: Input<"blob.extend">,
  { caller, origin }: Call,
): Extended | Later<Extended> {
  const { store, outbox, env, chain } = identity;
  const obstacle = obstacleTo(identity, file, days);
  if (obstacle) throw new Refusal("conflict", obstacle);
  const rent = rentFor(file.size, days);
  if (dry_run) return { ...showFile(identity, longer(file, days), origin), rent };

  const ledger = ledgerIdOf(env);
  const deadline = store.now() + LEASE_MS;
  const terms = { payee: rentAccount(ledger), amount: rent, ledger, purpose: `rent:${file.id}` };
  const tier = caller.role === "operator" ? "manual" : "agent";
  const signed = authorize(identity, { tier, terms: { ...terms, expires_at: deadline }, listPrice: rent });
  if ("limit" in signed) {
    const command = remedy(identity, rent, `postern blob extend ${file.id} --days ${days}`);
    throw new Refusal("forbidden", `${signed.message} The operator pays with: ${command}`);
  }
  const key = { id: holdIdOf(signed.authorization), purpose: terms.purpose };
  const lane = `hold:${key.id}`;
  // The hold is released unless the commit that extends the file comes first, whatever happens in between.
  outbox.schedule(lane, "endHold", { release: key }, deadline);

  return async () => {
    const { error } = await placeHold(env, signed).catch(() => ({ error: "SETTLEMENT_FAILED" }));
    const extended = await store.commit(() => {
      const current = fileWithId(identity, file.id);
      const paid = !error && store.now() < deadline && current && !obstacleTo(identity, current, days);
      outbox.schedule(lane, "endHold", paid ? { capture: key } : { release: key }, store.now());
      const payment = { ...terms, id: key.id, payer: signed.authorization.payer };
      chain.append(paid ? "anet.payment.settled" : "anet.payment.released", payment);
      return paid && changeFile(identity, current, longer(current, days));
    });
    if (extended) return { ...showFile(identity, extended, origin), rent };
    throw error === "INSUFFICIENT_FUNDS"
      ? new Refusal("conflict", `The rent is ${credits(rent)}, more than is shown by: postern balance`)
      : new Refusal("conflict", "The file was not extended, and nothing was charged. Try again.");
  };
}
