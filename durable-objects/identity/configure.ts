import type { Output } from "../../src/operations/index.ts";
import { byteLength, KIB } from "../../src/protocol/bytes.ts";
import { config as configSchema } from "../../src/protocol/config.ts";
import {
  type ConfigChange,
  checkConfig,
  configChanges,
  isWebhookSecret,
  tokenFilesOf,
} from "../../src/protocol/config-rules.ts";
import { canonicalJson, type JsonObject } from "../../src/protocol/json.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { validate } from "../../src/protocol/validate.ts";
import { operatorReach } from "../runtime/env.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { relist } from "./listing.ts";
import { tallyKey } from "./provider/tallies.ts";
import { type StoredSettings, saveSettings } from "./settings.ts";
import { countExpired, planPurge } from "./tasks/retention.ts";

const MAX_CONFIG_BYTES = 512 * KIB;

/** The config keys whose values evidence may show. The rest can hold service URLs and paths. */
const OPEN_FIELDS = /^(inbound|payments|wallet|content_retention)\b/;

export function changeSettings(identity: Identity, change: Partial<StoredSettings>): void {
  const { store, settings, self } = identity;
  const current = settings.get();
  // Directories keep the later of two cards, so each must be later than the last.
  const updatedAt = Math.max(store.now(), current.updatedAt + 1);
  saveSettings(store, self.get().vault, { ...current, ...change, updatedAt });
  settings.invalidate();
  relist(identity);
}

function recordChange({ chain, self }: Identity, change: ConfigChange): void {
  const blind = (value: unknown) =>
    value === null ? null : `hmac:${self.get().vault.tag("config", canonicalJson(value))}`;
  const shown = OPEN_FIELDS.test(change.field)
    ? change
    : { ...change, old: blind(change.old), new: blind(change.new) };
  chain.append(
    change.field === "content_retention" ? "anet.retention.changed" : "anet.policy.changed",
    shown,
  );
}

function tokensFor(files: string[], known: Map<string, string>): Record<string, string> {
  const missing = files.find((file) => !known.has(file));
  if (missing)
    throw new Refusal("bad_request", `token_file ${missing}: its token was not sent, and none is stored.`);
  return Object.fromEntries([...known].filter(([file]) => files.includes(file)));
}

/** Replaces the top-level keys that `given` has. */
export function applyConfig(
  identity: Identity,
  given: JsonObject,
  { tokens: newTokens = {}, dry_run }: { tokens?: Record<string, string>; dry_run: boolean },
): Output<"config.apply"> {
  const current = identity.settings.get();
  const { $schema: _, ...keys } = given;
  const config = validate(configSchema, { ...current.config, ...keys });
  const tokens = tokensFor(
    tokenFilesOf(config),
    new Map(Object.entries({ ...current.tokens, ...newTokens })),
  );
  if (byteLength(JSON.stringify([config, tokens])) > MAX_CONFIG_BYTES) {
    throw new Refusal("too_large", `A config may take ${MAX_CONFIG_BYTES / KIB} KiB at most.`);
  }
  checkConfig(config, operatorReach(identity.env));
  if (config.operator_webhook && !isWebhookSecret(tokens[config.operator_webhook.secret_file] ?? "")) {
    throw new Refusal(
      "bad_request",
      "operator_webhook.secret_file: must hold 24 to 64 bytes in base64, as from: openssl rand -base64 32",
    );
  }

  const replacedTokens = Object.keys(tokens).filter(
    (file) => file in current.tokens && current.tokens[file] !== tokens[file],
  );
  const changes = [
    ...configChanges(current.config, config),
    ...replacedTokens.map(() => ({ field: "token", old: "(stored)", new: "(replaced)" })),
  ];
  const retentionChanged = config.content_retention !== current.config.content_retention;
  const lost = retentionChanged
    ? countExpired(identity, config.content_retention)
    : { expiring: 0, expiring_logs: 0 };
  if (!dry_run && changes.length > 0) {
    changeSettings(identity, { config, tokens });
    for (const change of changes) recordChange(identity, change);
    if (retentionChanged) planPurge(identity, identity.store.now());
  }
  return { changes, ...lost };
}

export const configHandlers = {
  "config.show": ({ settings }) => settings.get().config,

  "config.apply": (identity, { config, ...options }) => applyConfig(identity, config, options),

  "inbound.policy": (identity, { policy, closed_reason, dry_run }) =>
    applyConfig(
      identity,
      { inbound: { ...identity.settings.get().inbound, policy, closed_reason } },
      { dry_run },
    ),

  "capability.list": ({ settings, tallies, inflight }) => {
    const { config, capability } = settings.get();
    const capabilities = config.modules.service.capabilities.map(({ id, price }) => {
      const limits = capability(id)?.limits;
      const access = limits ? (limits.allow_only ? "allow_only" : "public") : "operator";
      return {
        id,
        access,
        paused: Boolean(capability(id)?.paused),
        price,
        calls: tallies.get(tallyKey.calls(id)).total,
        inflight: inflight.count(id).all,
      } as const;
    });
    return { capabilities };
  },
} satisfies IdentityHandlers;
