import type { OperationOf } from "../../src/operations/index.ts";
import type { Handlers } from "../runtime/definition.ts";
import type { Store } from "../runtime/store.ts";
import type { Books } from "./books.ts";

export interface Ledger {
  id: string;
  store: Store;
  books: Books;
}

export type LedgerHandlers = Partial<Handlers<Ledger, OperationOf<"ledger">>>;
