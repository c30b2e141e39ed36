import type { Env } from "../../durable-objects/runtime/env.ts";
import { ledgerIdOf } from "../../durable-objects/runtime/ledger-id.ts";
import { KEY_PATTERN } from "../protocol/crypto.ts";
import { type Health, secretFingerprint } from "../protocol/health.ts";
import { Refusal } from "../protocol/refusal.ts";
import { isoTime } from "../protocol/time.ts";
import { VERSION } from "../protocol/version.ts";

const SECRETS = ["POSTERN_NODE_SECRET", "POSTERN_ADMIN_KEY"] as const;

/** Why the node cannot serve, if it cannot. */
export function misconfiguration(env: Env): Refusal | undefined {
  const wrong = SECRETS.filter((name) => !KEY_PATTERN.test(env[name] ?? ""));
  if (wrong.length > 0) {
    const remedy = "Run `postern init`, then the `wrangler deploy` line that it prints.";
    return new Refusal(
      "unavailable",
      `This node lacks a valid ${wrong.join(" and ")}, so it serves nothing. ${remedy}`,
    );
  }
  if (env.POSTERN_PUBLIC_ORIGIN && !/^https?:$/.test(URL.parse(env.POSTERN_PUBLIC_ORIGIN)?.protocol ?? "")) {
    return new Refusal("unavailable", "POSTERN_PUBLIC_ORIGIN must be like https://postern.example.com.");
  }
  if (env.POSTERN_PREVIOUS_NODE_SECRET && !env.POSTERN_LEDGER_ID) {
    const remedy = "Put the old secret back, and run: postern keys rotate --node-secret";
    return new Refusal("unavailable", `A new node secret needs POSTERN_LEDGER_ID beside it. ${remedy}`);
  }
  return undefined;
}

export const healthOf = (env: Env): Health => ({
  status: "ok",
  version: VERSION,
  secret_fingerprint: secretFingerprint(env.POSTERN_NODE_SECRET),
  admin_key: env.POSTERN_ADMIN_KEY,
  ledger: ledgerIdOf(env),
  local: Boolean(env.POSTERN_LOCAL),
  mark: env.POSTERN_MARK,
  time: isoTime(Date.now()),
});
