import type { Door } from "../../src/protocol/admission.ts";
import { BoundedMap } from "../../src/protocol/bounded-map.ts";
import type { AgentCard } from "../../src/protocol/card.ts";
import {
  type Capability,
  type Config,
  config,
  type Profile,
  type PublicCapability,
} from "../../src/protocol/config.ts";
import { type ArgsCheck, compileInputSchema } from "../../src/protocol/input-schema.ts";
import { isLocalService } from "../../src/protocol/local-service.ts";
import type { SealKey } from "../../src/protocol/seal-key.ts";
import type { Store } from "../runtime/store.ts";
import type { Vault } from "../runtime/vault.ts";

const SETTINGS = "settings";
const PAUSED = "paused";

/** Sealed as one value, since service URLs and tokens are secrets. */
export interface StoredSettings {
  config: Config;
  profile: Profile;
  /** Each service token, by the path of the file that it came from. */
  tokens: Record<string, string>;
  updatedAt: number;
  seal?: SealKey;
}

export interface ServedCapability extends Capability {
  limits?: PublicCapability;
  checkArgs?: ArgsCheck;
  /** Its URL is a Unix socket or loopback. */
  local: boolean;
  paused: boolean;
}

/** The live config, with what is derived from it. */
export interface Settings extends StoredSettings, Door {
  capability(skill: string): ServedCapability | undefined;
  /** Signed cards, by origin and audience. */
  cards: BoundedMap<string, AgentCard>;
}

export function saveSettings(
  store: Store,
  vault: Vault,
  { config, profile, tokens, updatedAt, seal }: StoredSettings,
): void {
  store.write(SETTINGS, vault.sealText(SETTINGS, { config, profile, tokens, updatedAt, seal }));
}

const pausedIds = (store: Store): string[] => store.read<string[]>(PAUSED) ?? [];

/** Kept apart from the config, so that applying a config does not end a pause. */
export function savePaused(store: Store, id: string, paused: boolean): void {
  const others = pausedIds(store).filter((other) => other !== id);
  store.write(PAUSED, paused ? [...others, id] : others);
}

export function loadSettings(store: Store, vault: Vault): Settings {
  const stored = vault.openText<StoredSettings>(SETTINGS, store.read<string>(SETTINGS) ?? "");
  // Parsing fills in the defaults of keys that are newer than the stored config.
  const current = config.parse(stored.config);
  const paused = pausedIds(store);
  const capabilities = new Map(
    current.modules.service.capabilities.map((capability): [string, ServedCapability] => [
      capability.id,
      {
        ...capability,
        limits: current.inbound.public_capabilities.find(({ id }) => id === capability.id),
        checkArgs: capability.input_schema && compileInputSchema(capability.input_schema),
        local: isLocalService(capability.url),
        paused: paused.includes(capability.id),
      },
    ]),
  );
  return {
    ...stored,
    config: current,
    inbound: current.inbound,
    capability: (skill) => capabilities.get(skill),
    cards: new BoundedMap(4),
  };
}
