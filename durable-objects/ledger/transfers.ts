// The four ways in which credits move. Each is idempotent by its id, and a hold ends exactly once.

import { and, eq, sql } from "drizzle-orm";
import type { HoldKey } from "../../src/operations/ledger.ts";
import {
  credits,
  type HoldRequest,
  hasExpired,
  holdIdOf,
  isGuestAccount,
  type PaymentError,
  signerOf,
  amount as validAmount,
} from "../../src/protocol/authorization.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { type Hold, pinnedKeys } from "./books.ts";
import type { Ledger, LedgerHandlers } from "./context.ts";
import { standingOf } from "./reports.ts";
import { endedBeforeRestore } from "./restore.ts";
import { journal } from "./schema.ts";

/** Keeps every sum exact in JavaScript. */
const MAX_GRANTED = 1e15;
const GRANTED = "granted";

function placeHold(ledger: Ledger, request: HoldRequest): PaymentError | undefined {
  const { books, store } = ledger;
  const { authorization } = request;
  const { payer, payee, amount, purpose } = authorization;
  const id = holdIdOf(authorization);
  const earlier = books.hold(id);
  if (earlier) {
    // A retry gets the first answer, even if the authorization has expired or its key has retired since.
    const isRetry = earlier.purpose === purpose && earlier.payee === payee && earlier.amount === amount;
    return isRetry && earlier.state === "held" ? undefined : "DUPLICATE_NONCE";
  }
  if (authorization.ledger !== ledger.id) return "NETWORK_MISMATCH";
  if (!validAmount.safeParse(amount).success) return "INVALID_AMOUNT";
  if (hasExpired(authorization, store.now())) return "EXPIRED_PAYMENT";

  const account = books.account(payer);
  if (isGuestAccount(payer)) {
    // A guest's credits buy only from its host.
    if (request.signature !== undefined || !payer.startsWith(`${payee}/`)) return "INVALID_SIGNATURE";
  } else {
    const history = signerOf(request, pinnedKeys(account));
    if (!history) return "INVALID_SIGNATURE";
    books.pin(account, history);
  }
  if ((account?.balance ?? 0) < amount) return "INSUFFICIENT_FUNDS";
  books.saveHold({ id, purpose, state: "held", payer, payee, amount });
  books.post({ kind: "hold", payer, payee: null, amount, ref: id, purpose });
  return undefined;
}

function endHold({ books }: Ledger, hold: Hold, paid?: { payee: string; amount: number }): void {
  const { id: ref, payer, purpose } = hold;
  const rest = hold.amount - (paid?.amount ?? 0);
  books.saveHold({ ...hold, state: paid ? "captured" : "released" });
  if (paid) books.post({ kind: "capture", payer, ref, purpose, ...paid });
  if (rest > 0) books.post({ kind: "release", payer, payee: null, amount: rest, ref, purpose });
}

const cannot = (verb: string, { id }: HoldKey, why: string): Refusal =>
  new Refusal("conflict", `The ledger cannot ${verb} ${id}: ${why}.`);

export const transferHandlers = {
  "credits.grant": (ledger, { account, amount, ref }) => {
    const { store, books } = ledger;
    const sameRef = and(sql`${journal.kind} = 'grant'`, eq(journal.ref, ref));
    const earlier = store.db.select().from(journal).where(sameRef).get();
    if (earlier && (earlier.payee !== account || earlier.amount !== amount)) {
      throw new Refusal(
        "conflict",
        `That ref already granted ${credits(earlier.amount)} to ${earlier.payee}; give this grant another.`,
      );
    }
    if (!earlier) {
      const granted = (store.read<number>(GRANTED) ?? 0) + amount;
      if (granted > MAX_GRANTED)
        throw new Refusal("too_large", `A ledger grants ${MAX_GRANTED} credits at most, in all.`);
      store.write(GRANTED, granted);
      books.post({ kind: "grant", payer: null, payee: account, amount, ref, purpose: null });
    }
    return { ...standingOf(ledger, account), ref, granted: !earlier };
  },

  "ledger.hold": (ledger, request) => ({ error: placeHold(ledger, request) }),

  "ledger.capture": (ledger, request) => {
    const hold = ledger.books.hold(request.id);
    if (hold?.purpose !== request.purpose) throw cannot("capture", request, "there is no such hold");
    if (hold.state === "released" && !endedBeforeRestore(ledger, hold))
      throw cannot("capture", request, "it has been released");
    const { amount = hold.amount, payee = hold.payee } = request;
    if (!payee || payee !== (hold.payee ?? payee) || amount > hold.amount)
      throw cannot("capture", request, "its authorization does not cover this payee and amount");
    if (hold.state === "held") endHold(ledger, hold, { payee, amount });
    return {};
  },

  "ledger.release": (ledger, key) => {
    const hold = ledger.books.hold(key.id);
    if (!hold) ledger.books.saveHold({ ...key, state: "released", payer: null, payee: null, amount: 0 });
    // A hold for another purpose has used the same nonce, so this one was never placed, and never can be.
    else if (hold.purpose !== key.purpose) return {};
    else if (hold.state === "captured" && !endedBeforeRestore(ledger, hold))
      throw cannot("release", key, "it has been captured");
    else if (hold.state === "held") endHold(ledger, hold);
    return {};
  },
} satisfies LedgerHandlers;
