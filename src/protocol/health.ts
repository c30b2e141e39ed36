import { sha256 } from "./crypto.ts";

/** What `/healthz` answers. */
export interface Health {
  status: "ok";
  version: string;
  /** Tells whether a set of secrets is this node's, and discloses nothing of them. */
  secret_fingerprint: string;
  admin_key: string;
  /** The id of its ledger. */
  ledger: string;
  /** Started by `postern up`, so it may call loopback services. */
  local: boolean;
  time: string;
  /** Whatever POSTERN_MARK is set to, which shows that Wrangler reaches this very Worker. */
  mark?: string;
}

export const secretFingerprint = (nodeSecret: string): string =>
  sha256(`postern-node-secret\n${nodeSecret}`).slice(0, 32);
