import type { Input, OperationName, Output } from "../../src/operations/index.ts";
import type { HoldKey } from "../../src/operations/ledger.ts";
import type { Refusal } from "../../src/protocol/refusal.ts";
import type { Alarm } from "./alarm.ts";
import type { Call, Caller, Credential } from "./caller.ts";
import type { Snapshots } from "./custody/snapshots.ts";
import type { Restored } from "./custody/steps.ts";
import type { Env } from "./env.ts";
import type { JobRow } from "./job-table.ts";
import type { Nonces } from "./nonces.ts";
import type { JobHandlers, Outbox } from "./outbox.ts";
import type { Migrations, Store } from "./store.ts";
import type { Vault } from "./vault.ts";

/** Work that follows the commit, such as calling a service; the caller gets its result. */
export type Later<Value> = () => Promise<Value>;

/** A handler runs inside one transaction, together with the spending of its request's nonce. */
export type Handlers<Context, Names extends OperationName> = {
  [Name in Names]: (context: Context, input: Input<Name>, call: Call) => Output<Name> | Later<Output<Name>>;
};

/** What an object's features are built from. They never get the object itself. */
export interface Runtime<Jobs> {
  env: Env;
  store: Store;
  alarm: Alarm;
  outbox: Outbox<Jobs>;
  /** Under the object's own key. Nothing else may be sealed under the node secret, which can change. */
  vault: Vault;
  snapshots: Snapshots;
  sockets: Pick<
    DurableObjectState,
    "acceptWebSocket" | "getWebSockets" | "setWebSocketAutoResponse" | "getWebSocketAutoResponseTimestamp"
  >;
}

/** One kind of object. */
export interface Definition<Context, Names extends OperationName, Jobs> {
  migrations: Migrations;
  /** For objects that exist only once founded. Until then they hold no row, and refuse with `absent`. */
  founding?: { operation: Names; absent(): Refusal };
  /** For the other objects: the table whose first row makes one too precious to restore over. */
  inUseOnce?: string;
  /** The one operation that runs while the store is paused. */
  endsPause?: Names;
  open(runtime: Runtime<Jobs>): Context;
  authenticate(context: Context, credential: Credential): Caller;
  /** Refuses what the caller's role would otherwise allow. */
  restrict?(context: Context, operation: Names, caller: Caller): void;
  /** Whether a signed request that changed nothing may store its nonce. If not, only memory keeps it. */
  affordsNonce?(context: Context, caller: Caller): boolean;
  /** Follows a handler that acted, in its transaction. */
  acted?(context: Context, call: Call): void;
  /** Runs in a commit when the object wakes, and on each alarm. */
  tend?(context: Context): void;
  /** The task that an operation's input or a job's payload names, as the log may name it. */
  taskIn?(context: Context, subject: unknown): string | undefined;
  /** In the commit that puts a job off for another try. */
  retrying?(context: Context, job: JobRow): void;
  /** The first commit after a restore. */
  restored?(context: Context, restored: Restored): void;
  /** Follows that. An object that places holds returns those among `doubtful` that are not its own. */
  reconcile?(context: Context, doubtful: HoldKey[], restored: Restored): HoldKey[];
  handlers: Handlers<Context, Names>;
  jobs: JobHandlers<Context, Jobs>;
}

/** A definition at work. */
export interface Opened<Context, Jobs> {
  context: Context;
  store: Store;
  nonces: Nonces;
  outbox: Outbox<Jobs>;
}
