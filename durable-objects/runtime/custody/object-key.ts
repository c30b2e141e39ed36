// Each object has a key of its own, and that key is all that the node secret wraps. So a new secret costs
// one row an object, and an object can move to a node with another.
import { randomSecret } from "../../../src/protocol/crypto.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Env } from "../env.ts";
import { Vault } from "../vault.ts";
import type { Notes } from "./notes.ts";

const KEY = "key";

export function saveObjectKey(notes: Notes, env: Env, key: string): void {
  notes.write(KEY, new Vault(env.POSTERN_NODE_SECRET).sealText(KEY, key));
}

export function ensureObjectKey(notes: Notes, env: Env): void {
  if (notes.read(KEY) === undefined) saveObjectKey(notes, env, randomSecret());
}

export function objectKey(notes: Notes, env: Env): string {
  const wrapped = notes.read<string>(KEY) ?? "";
  for (const secret of [env.POSTERN_NODE_SECRET, env.POSTERN_PREVIOUS_NODE_SECRET]) {
    try {
      if (secret) return new Vault(secret).openText(KEY, wrapped);
    } catch {
      // The other secret may open it.
    }
  }
  throw new Refusal("unavailable", "POSTERN_NODE_SECRET is not the secret under which this was stored.");
}
