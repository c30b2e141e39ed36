import { timingSafeEqual } from "node:crypto";
import { custodyProof } from "../../../src/protocol/backup.ts";
import { toBytes } from "../../../src/protocol/bytes.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Env } from "../env.ts";

/** The admin key alone reads and writes no identity, so a backup or a restore needs the node secret too. */
export function checkProof(env: Env, proof: string): void {
  const expected = custodyProof(env.POSTERN_NODE_SECRET, env.POSTERN_ADMIN_KEY);
  if (!timingSafeEqual(toBytes(proof), toBytes(expected)))
    throw new Refusal("forbidden", "This needs the node secret as well as the admin key.");
}
