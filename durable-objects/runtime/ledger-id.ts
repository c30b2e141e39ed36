import type { Env } from "./env.ts";
import { Vault } from "./vault.ts";

const known = new WeakMap<Env, string>();

/** Derived from the node secret, so that every object knows it unasked, and it moves with the node. */
export function ledgerIdOf(env: Env): string {
  const id = known.get(env) ?? `postern:${new Vault(env.POSTERN_NODE_SECRET).tag("ledger", "").slice(0, 32)}`;
  known.set(env, id);
  return id;
}
