// Reading the books: balances, statements and the audit.
import { and, asc, eq, gt, type SQL, sql } from "drizzle-orm";
import type { Input, Output } from "../../src/operations/index.ts";
import { isoTime } from "../../src/protocol/time.ts";
import type { Call } from "../runtime/caller.ts";
import type { Ledger, LedgerHandlers } from "./context.ts";
import { journal } from "./schema.ts";

const MAX_PROBLEMS = 20;

export function standingOf({ id, books }: Ledger, account: string): Output<"ledger.account"> {
  const { balance = 0, held = 0 } = books.account(account) ?? {};
  return { ledger: id, account, balance, held };
}

function statementOf(ledger: Ledger, { account, after, limit }: Input<"credits.statement">) {
  const page = (side?: SQL) =>
    ledger.store.db
      .select()
      .from(journal)
      .where(and(side, gt(journal.seq, after)))
      .orderBy(asc(journal.seq))
      .limit(limit + 1)
      .all();
  // One query for each index reads two pages at most, where an OR would sort the account's whole history.
  const found = account ? [...page(eq(journal.payer, account)), ...page(eq(journal.payee, account))] : page();
  const rows = [...new Map(found.map((row) => [row.seq, row])).values()].sort((a, b) => a.seq - b.seq);
  const entries = rows.slice(0, limit).map((row) => ({ ...row, at: isoTime(row.at) }));
  return { ledger: ledger.id, entries, next: rows.length > limit ? entries.at(-1)?.seq : undefined };
}

/** Written apart from `Books.post`, so that a fault in one is not repeated in the other. */
const MISSTATED_ACCOUNTS = sql`
  SELECT id FROM (
    SELECT id, balance, held FROM accounts
    UNION ALL SELECT payee, -amount, 0 FROM journal WHERE kind IN ('grant', 'capture')
    UNION ALL SELECT payer, amount, -amount FROM journal WHERE kind = 'hold'
    UNION ALL SELECT payer, -amount, amount FROM journal WHERE kind = 'release'
    UNION ALL SELECT payer, 0, amount FROM journal WHERE kind = 'capture'
  ) GROUP BY id HAVING sum(balance) <> 0 OR sum(held) <> 0 LIMIT ${MAX_PROBLEMS}`;

const MISSTATED_HOLDS = sql`
  SELECT id FROM (
    SELECT id, amount FROM holds WHERE state = 'held'
    UNION ALL SELECT ref, iif(kind = 'hold', -amount, amount) FROM journal WHERE kind <> 'grant'
  ) GROUP BY id HAVING sum(amount) <> 0 LIMIT ${MAX_PROBLEMS}`;

const TOTALS = sql`
  SELECT (SELECT coalesce(sum(amount), 0) FROM journal WHERE kind = 'grant') AS granted,
    coalesce(sum(balance), 0) AS available, coalesce(sum(held), 0) AS held, count(*) AS accounts,
    (SELECT count(*) FROM journal) AS entries,
    (SELECT count(*) FROM holds WHERE state = 'held') AS open_holds
  FROM accounts`;

type Totals = Omit<Output<"credits.audit">, "ledger" | "balanced" | "problems">;

function audit({ id, store: { db } }: Ledger): Output<"credits.audit"> {
  const totals = db.get<Totals>(TOTALS);
  const present = totals.available + totals.held;
  const misstated = (query: SQL) => db.all<{ id: string }>(query).map((row) => row.id);
  const problems = [
    ...(present === totals.granted ? [] : [`${totals.granted} credits were granted, but ${present} exist.`]),
    ...misstated(MISSTATED_ACCOUNTS).map(
      (account) => `The account ${account} is not the sum of its entries.`,
    ),
    ...misstated(MISSTATED_HOLDS).map((hold) => `The hold ${hold} does not match its entries.`),
  ];
  return { ledger: id, balanced: problems.length === 0, ...totals, problems };
}

/** Pins the caller's keys, unless it is a stranger from outside, which must not make the ledger write. */
function ownAccount({ books }: Ledger, call: Call): string {
  const { id, history } = call.caller;
  const account = books.account(id);
  // This node's own identities come with no nonce. They may be granted or earn credits at any time.
  if (history && (account || !call.nonce)) books.pin(account, history);
  else call.leaveNoTrace();
  return id;
}

function totalsOf({ store }: Ledger, account: string): Output<"ledger.totals"> {
  const captured = (side: SQL) =>
    store.db.get<{ amount: number; count: number }>(
      sql`SELECT coalesce(sum(amount), 0) AS amount, count(*) AS count FROM journal WHERE ${side} AND kind = 'capture'`,
    );
  const [received, sent] = [captured(eq(journal.payee, account)), captured(eq(journal.payer, account))];
  return { received: received.amount, sent: sent.amount, count: received.count + sent.count };
}

export const reportHandlers = {
  "credits.balance": (ledger, { account }) => standingOf(ledger, account),
  "credits.statement": statementOf,
  "credits.audit": audit,
  "ledger.account": (ledger, _input, call) => standingOf(ledger, ownAccount(ledger, call)),
  "ledger.totals": (ledger, _input, call) => totalsOf(ledger, ownAccount(ledger, call)),
  "ledger.statement": (ledger, page, call) =>
    statementOf(ledger, { ...page, account: ownAccount(ledger, call) }),
} satisfies LedgerHandlers;
