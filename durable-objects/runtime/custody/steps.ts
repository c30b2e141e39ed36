// What the node can ask of any object, whatever its kind. No request can name one of these steps.
import type { HoldKey } from "../../../src/operations/ledger.ts";
import type { Cursor, ObjectRef, SnapshotPage } from "../../../src/protocol/backup.ts";
import { secretFingerprint } from "../../../src/protocol/health.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { runOn } from "../call-object.ts";
import { fromNode } from "../caller.ts";
import type { Env } from "../env.ts";

/** What an object is told when it opens after a restore. */
export interface Restored {
  /** The object's own name. */
  name: string;
  origin: string;
  /** When the backup began. */
  takenAt: number;
  /** For an identity that comes without the rest of its node: that node's origin. */
  movedFrom?: string;
}

interface Steps {
  /** Null if the object was never founded, or has been deleted. */
  "custody.read"(input: { cursor?: Cursor }): SnapshotPage | null;
  "custody.rewrap"(input: { fingerprint: string }): void;
  /** Writes nothing. Refuses a version that this code does not know. */
  "custody.inspect"(input: { backup?: string; version: number }): { vacant: boolean; restored: boolean };
  "custody.load"(input: { backup: string; version: number; index: number; page: string }): void;
  /** Returns the holds that are still in doubt. */
  "custody.open"(input: Restored & { backup: string; pages: number; doubtful: HoldKey[] }): HoldKey[];
}

export type Step = keyof Steps;
export type StepInput<Name extends Step> = Parameters<Steps[Name]>[0];
export type StepOutput<Name extends Step> = ReturnType<Steps[Name]>;

export const isStep = (name: string): name is Step => name.startsWith("custody.");

export function callStep<Name extends Step>(
  env: Env,
  { kind, name }: ObjectRef,
  step: Name,
  input: StepInput<Name>,
): Promise<StepOutput<Name>> {
  const stub = env[kind.toUpperCase() as "IDENTITY"].getByName(name);
  return runOn(stub, step, fromNode(""), input) as Promise<StepOutput<Name>>;
}

export const fingerprintOf = (env: Env): string => secretFingerprint(env.POSTERN_NODE_SECRET);

/** After a change of secrets, an object may run on with the old ones for some minutes. */
export function checkSameSecret(env: Env, fingerprint: string): void {
  if (fingerprint !== fingerprintOf(env))
    throw new Refusal("unavailable", "The node is changing to a new secret. Try again in a few minutes.");
}
