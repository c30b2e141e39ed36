import type { Env } from "./env.ts";
import { Vault } from "./vault.ts";

const known = new WeakMap<Env, string>();

/** Every object knows it unasked: it derives from the node's first secret, and is set beside any later one. */
export function ledgerIdOf(env: Env): string {
  if (env.POSTERN_LEDGER_ID) return env.POSTERN_LEDGER_ID;
  const id = known.get(env) ?? `postern:${new Vault(env.POSTERN_NODE_SECRET).tag("ledger", "").slice(0, 32)}`;
  known.set(env, id);
  return id;
}
