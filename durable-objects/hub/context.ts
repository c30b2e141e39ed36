import type { OperationOf } from "../../src/operations/index.ts";
import type { Handlers, Runtime } from "../runtime/host.ts";
import type { Vault } from "../runtime/vault.ts";

export interface HubJobs {
  /** `founding` is sealed, since it holds the signing key. */
  found: { aid: string; origin: string; founding: string };
  tell: { aid: string; origin: string };
  mark: { id: string };
  upkeep: Record<string, never>;
  syncVendor: { id: string; origin: string };
}

export type HubHandlers = Partial<Handlers<Hub, OperationOf<"hub">>>;

export interface Hub extends Runtime<HubJobs> {
  vault: Vault;
}
