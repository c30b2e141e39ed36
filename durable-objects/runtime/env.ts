import type { DirectoryEnv } from "../../src/directory/database.ts";
import type { ObjectKind, OperationName } from "../../src/operations/index.ts";
import type { Result } from "../../src/protocol/refusal.ts";
import type { Reach } from "../../src/protocol/url-guard.ts";
import type { Envelope } from "./caller.ts";
import type { Step } from "./custody/steps.ts";

/** What every object class exposes, so that no object has to import another. */
export interface ObjectStub {
  name?: string;
  run(operation: OperationName | Step, envelope: Envelope, input: unknown): Promise<Result<unknown>>;
  fetch(url: string, init: RequestInit): Promise<Response>;
}

type Bindings = {
  [Kind in Exclude<ObjectKind, "directory"> as Uppercase<Kind>]: { getByName(name: string): ObjectStub };
};

export interface Env extends Bindings, DirectoryEnv {
  /** Wraps every object's key. */
  POSTERN_NODE_SECRET: string;
  /** Set while the objects' keys are being wrapped under a new secret. */
  POSTERN_PREVIOUS_NODE_SECRET?: string;
  /** Set once the secret is no longer the one that the ledger's id came from. */
  POSTERN_LEDGER_ID?: string;
  /** Means nothing, and is shown by `/healthz`. */
  POSTERN_MARK?: string;
  /** The admin's public key. */
  POSTERN_ADMIN_KEY: string;
  /** The origin that cards and links name; by default, the one that each request came to. */
  POSTERN_PUBLIC_ORIGIN?: string;
  /** Set on a node that runs on the operator's own machine. */
  POSTERN_LOCAL?: string;
}

/** For URLs that the operator chose. */
export const operatorReach = (env: Env): Reach => ({ loopback: Boolean(env.POSTERN_LOCAL) });

/** For URLs that a caller chose: once a local node is published, its callers are no longer local. */
export const callerReach = (env: Env): Reach => ({
  loopback: Boolean(env.POSTERN_LOCAL) && !env.POSTERN_PUBLIC_ORIGIN,
});
