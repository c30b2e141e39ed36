import { DurableObject } from "cloudflare:workers";
import migrations from "../../migrations/ledger/migrations.js";
import type { OperationOf } from "../../src/operations/index.ts";
import { extendsHistory, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { unauthorized } from "../../src/protocol/refusal.ts";
import { type Caller, type Credential, type Envelope, nodeWideCaller } from "../runtime/caller.ts";
import type { Definition } from "../runtime/definition.ts";
import type { Env } from "../runtime/env.ts";
import { Host } from "../runtime/host.ts";
import { ledgerIdOf } from "../runtime/ledger-id.ts";
import { usageOf } from "../runtime/usage.ts";
import { Books, pinnedKeys } from "./books.ts";
import type { Ledger } from "./context.ts";
import { reportHandlers } from "./reports.ts";
import { holdsInDoubt, markRestored } from "./restore.ts";
import { transferHandlers } from "./transfers.ts";

function authenticate({ books }: Ledger, credential: Credential): Caller {
  if (credential.kind !== "peer") return nodeWideCaller(credential);
  const history = verifyKeyHistory(credential.keys);
  const pinned = pinnedKeys(books.account(history.aid));
  if (pinned && !extendsHistory(history, pinned)) throw unauthorized();
  return { role: "peer", id: history.aid, history };
}

/** It has no jobs: whoever places a hold keeps its deadline, so no expiry here can race a capture. */
const ledger: Definition<Ledger, OperationOf<"ledger">, Record<never, never>> = {
  migrations,
  inUseOnce: "journal",
  open: ({ env, store }) => ({ id: ledgerIdOf(env), store, books: new Books(store) }),
  authenticate,
  restored: markRestored,
  reconcile: holdsInDoubt,
  handlers: { ...transferHandlers, ...reportHandlers, "ledger.meter": ({ store }) => usageOf(store) },
  jobs: {},
};

/** One for each node: its credits. */
export class LedgerObject extends DurableObject<Env> {
  readonly #host = new Host(this.ctx, this.env, ledger);

  run(operation: OperationOf<"ledger">, envelope: Envelope, input: unknown) {
    return this.#host.run(operation, envelope, input);
  }

  override alarm() {
    return this.#host.alarm();
  }
}
