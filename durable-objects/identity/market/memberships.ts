// The subnet decides who is in it. The identity only notes where it has a place.
import { and, eq } from "drizzle-orm";
import { type Admission, hasPlace } from "../../../src/protocol/subnet.ts";
import type { Identity } from "../context.ts";
import { memberships } from "./schema.ts";

export function noteMembership({ store }: Identity, subnet: string, origin = ""): void {
  store.db.insert(memberships).values({ subnet, origin }).onConflictDoNothing().run();
}

/** An agent on the allowlist can come back unasked, so its place outlasts its leaving. */
export function noteLeaving({ store }: Identity, left: Admission, subnet: string, origin = ""): void {
  if (hasPlace(left)) return;
  store.db
    .delete(memberships)
    .where(and(eq(memberships.origin, origin), eq(memberships.subnet, subnet)))
    .run();
}
