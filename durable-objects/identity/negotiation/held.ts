// Outbound screening, and the moves that it keeps for the operator.
import { asc, count, eq } from "drizzle-orm";
import type { Held, Negotiation } from "../../../src/operations/anp.ts";
import type { BuyerMove } from "../../../src/protocol/anp/formats.ts";
import { disclosures } from "../../../src/protocol/anp/screening.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { isoTime } from "../../../src/protocol/time.ts";
import { logFault } from "../../runtime/log.ts";
import { announce } from "../announce.ts";
import type { Identity } from "../context.ts";
import { allSecrets } from "./mandates.ts";
import { heldMoves } from "./schema.ts";

const MAX_HELD = 25;

/** `answers` is the offer that stood then, so that a late release cannot decline a newer one. */
type HeldMove = Held & { answers?: string };

const opened = ({ self }: Identity, { id, sealed }: typeof heldMoves.$inferSelect): HeldMove =>
  self.get().vault.open(`held:${id}`, sealed);

const rowOf = ({ store }: Identity, id: string) =>
  store.db.select().from(heldMoves).where(eq(heldMoves.id, id)).get();

function objectionTo(identity: Identity, move: BuyerMove): Pick<Held, "reason" | "matches"> | undefined {
  try {
    const matches = disclosures(move, allSecrets(identity));
    return matches.length > 0 ? { reason: "private_match", matches } : undefined;
  } catch (error) {
    logFault("screening_failed", error);
    return { reason: "screening_failed" };
  }
}

/** Returns whether the move must wait for the operator. */
export function holdIfPrivate(
  identity: Identity,
  session: Negotiation,
  move: BuyerMove,
  id: string,
): boolean {
  if (rowOf(identity, id)) return true;
  const objection = objectionTo(identity, move);
  if (!objection) return false;

  const { store, self, chain } = identity;
  if ((store.db.select({ count: count() }).from(heldMoves).get()?.count ?? 0) >= MAX_HELD) {
    throw new Refusal(
      "conflict",
      `Nothing was sent: ${MAX_HELD} payloads wait already. See: postern anp held`,
    );
  }
  const held: HeldMove = {
    id,
    session: session.id,
    move,
    held_at: isoTime(store.now()),
    answers: session.offer?.event_hash,
    ...objection,
  };
  store.db
    .insert(heldMoves)
    .values({ id, sealed: self.get().vault.seal(`held:${id}`, held) })
    .run();
  const facts = { session: session.id, id, kind: move.kind, reason: held.reason };
  chain.append("anet.negotiation.held", facts);
  announce(identity, "negotiation.held", { ...facts, command: `postern anp release ${id}` });
  return true;
}

export const listHeld = (identity: Identity): HeldMove[] =>
  identity.store.db
    .select()
    .from(heldMoves)
    .orderBy(asc(heldMoves.n))
    .all()
    .map((row) => opened(identity, row));

export function findHeld(identity: Identity, id: string): HeldMove {
  const row = rowOf(identity, id);
  if (!row) throw new Refusal("not_found", `Nothing is held as ${id}. See: postern anp held`);
  return opened(identity, row);
}

export function dropHeld(
  { store, chain }: Identity,
  { id, session }: Held,
  outcome: "released" | "discarded",
): void {
  store.db.delete(heldMoves).where(eq(heldMoves.id, id)).run();
  chain.append(`anet.negotiation.${outcome}`, { session, id });
}
