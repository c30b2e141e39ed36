import type { Runtime } from "../runtime/host.ts";
import type { Vault } from "../runtime/vault.ts";

export interface HubJobs {
  /** `founding` is sealed, since it holds the signing key. */
  found: { aid: string; origin: string; founding: string };
}

export interface Hub extends Runtime<HubJobs> {
  vault: Vault;
}
