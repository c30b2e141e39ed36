import { eq, sql } from "drizzle-orm";
import { type KeyHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { placeholders } from "../runtime/statements.ts";
import type { Store } from "../runtime/store.ts";
import { accounts, holds, journal } from "./schema.ts";

export type Account = typeof accounts.$inferSelect;
export type Hold = typeof holds.$inferSelect;
type Entry = Omit<typeof journal.$inferSelect, "seq" | "at">;

/** What each kind of entry does to its payer, for each credit. Its payee's balance always gains one. */
const PAYER_EFFECT = {
  grant: { balance: 0, held: 0 },
  hold: { balance: -1, held: 1 },
  capture: { balance: 0, held: -1 },
  release: { balance: 1, held: -1 },
} as const;

export const pinnedKeys = (account: Account | undefined): KeyHistory | undefined =>
  account?.keys ? verifyKeyHistory(account.keys) : undefined;

/** The accounts, holds and journal. A balance changes only by `post`. */
export class Books {
  readonly #store: Store;
  readonly #account;
  readonly #credit;
  readonly #adjust;
  readonly #hold;
  readonly #saveHold;
  readonly #append;

  constructor(store: Store) {
    const { db } = store;
    const bound = sql.placeholder;
    this.#store = store;
    this.#account = db
      .select()
      .from(accounts)
      .where(eq(accounts.id, bound("id")))
      .prepare();
    this.#credit = db
      .insert(accounts)
      .values({ id: bound("id"), balance: bound("amount"), held: 0 })
      .onConflictDoUpdate({ target: accounts.id, set: { balance: sql`balance + excluded.balance` } })
      .prepare();
    this.#adjust = db
      .update(accounts)
      .set({ balance: sql`balance + ${bound("balance")}`, held: sql`held + ${bound("held")}` })
      .where(eq(accounts.id, bound("id")))
      .prepare();
    this.#hold = db
      .select()
      .from(holds)
      .where(eq(holds.id, bound("id")))
      .prepare();
    this.#saveHold = db
      .insert(holds)
      .values(placeholders(holds))
      .onConflictDoUpdate({ target: holds.id, set: { state: sql`excluded.state` } })
      .prepare();
    this.#append = db
      .insert(journal)
      .values(placeholders(journal, ["at", "kind", "payer", "payee", "amount", "ref", "purpose"]))
      .prepare();
  }

  account(id: string): Account | undefined {
    return this.#account.get({ id });
  }

  hold(id: string): Hold | undefined {
    return this.#hold.get({ id });
  }

  saveHold(hold: Hold): void {
    this.#saveHold.run(hold);
  }

  post(entry: Entry): void {
    const { kind, payer, payee, amount } = entry;
    const { balance, held } = PAYER_EFFECT[kind];
    this.#append.run({ ...entry, at: this.#store.now() });
    if (payer) this.#adjust.run({ id: payer, balance: balance * amount, held: held * amount });
    if (payee) this.#credit.run({ id: payee, amount });
  }

  /** Opens the account if it is new. `history` must extend what is pinned. */
  pin(account: Account | undefined, history: KeyHistory): void {
    if (!account) this.#credit.run({ id: history.aid, amount: 0 });
    if (history.events.length <= (pinnedKeys(account)?.events.length ?? 1)) return;
    this.#store.db.update(accounts).set({ keys: history.encoded }).where(eq(accounts.id, history.aid)).run();
  }
}
