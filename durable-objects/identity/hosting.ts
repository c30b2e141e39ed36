import type { Visibility } from "../../src/protocol/listing.ts";
import type { Store } from "../runtime/store.ts";
import type { Identity } from "./context.ts";

const HOSTING = "hosting";

/** How the identity stands with its node and the node's directory. */
export interface Hosting {
  status: "active" | "suspended" | "removed";
  /** It came by invite, so its operator is not the node's admin. */
  invited: boolean;
  /** The origin that its card names. */
  origin: string;
  /** Latest first. */
  formerOrigins: string[];
  visibility: Visibility;
  /** Whether the directory has its card, or is about to. */
  listed: boolean;
  onlineUntil: number;
  /** The last review that the directory has. A new object each time that it is set. */
  reviewsListed: { through: number };
}

export const loadHosting = (store: Store): Hosting => ({
  status: "active",
  invited: false,
  origin: "",
  formerOrigins: [],
  visibility: "auto",
  listed: false,
  onlineUntil: 0,
  reviewsListed: { through: 0 },
  ...store.read<Hosting>(HOSTING),
});

/** What has become of an origin that was the node's when it was noted. */
export function presentOrigin({ hosting }: Identity, noted: string): string {
  const { origin, formerOrigins } = hosting.get();
  return formerOrigins.includes(noted) ? origin : noted;
}

export function changeHosting({ store, hosting }: Identity, change: Partial<Hosting>): void {
  store.write(HOSTING, Object.assign(hosting.edit(), change));
}
