import type { OperationOf } from "../../src/operations/index.ts";
import type { Handlers, Runtime } from "../runtime/definition.ts";
import type { HoldEnding } from "../runtime/holds.ts";

export interface HubJobs {
  /** `founding` is sealed, since it holds the signing key. */
  found: { aid: string; origin: string; founding: string };
  tell: { aid: string; origin: string };
  mark: { id: string };
  endHold: HoldEnding;
  upkeep: Record<string, never>;
  syncVendor: { id: string; origin: string };
}

export type HubHandlers = Partial<Handlers<Hub, OperationOf<"hub">>>;

export type Hub = Runtime<HubJobs>;
