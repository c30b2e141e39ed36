// The operator's opt-in: a mandate, and the handle that lets a vendor open a session under it.
import { eq } from "drizzle-orm";
import { newHandle } from "../../../src/protocol/anp/negotiation.ts";
import { disclosures, type Mandate, type Secrets } from "../../../src/protocol/anp/screening.ts";
import { payloadHash } from "../../../src/protocol/anp/signing.ts";
import { sha256 } from "../../../src/protocol/crypto.ts";
import { Refusal, unauthorized } from "../../../src/protocol/refusal.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { mandates } from "./schema.ts";

const MAX_MANDATES = 50;

interface Stored {
  mandate: Mandate;
  handle: string;
}

const opened = ({ self }: Identity, row: typeof mandates.$inferSelect): Stored =>
  self.get().vault.open(`mandate:${row.name}`, row.sealed);

/** Of every mandate: what one vendor must not learn, no other should. */
export function allSecrets(identity: Identity): Secrets[] {
  const rows = identity.store.db.select().from(mandates).all();
  if (rows.length === 0) throw new Error("The identity has no mandate to screen against.");
  return rows.map((row) => opened(identity, row).mandate.private);
}

export const mandateHandlers = {
  "anp.enable": (identity, { name, mandate, dry_run }, { origin }) => {
    const { store, self, chain } = identity;
    const { private: kept, ...envelope } = mandate;
    const leaked = disclosures({ kind: "envelope", payload: envelope }, [kept]);
    if (leaked.length > 0) {
      throw new Refusal(
        "bad_request",
        `Vendors see the envelope, and it states what is private: ${leaked.join("; ")}`,
      );
    }
    const rows = store.db.select().from(mandates).all();
    const before = rows.find((row) => row.name === name);
    if (!before && rows.length >= MAX_MANDATES) {
      throw new Refusal(
        "conflict",
        `An identity has at most ${MAX_MANDATES} mandates. Use one's name again.`,
      );
    }
    if (dry_run) return { name, host: origin };

    const handle = before?.handleHash ? opened(identity, before).handle : newHandle(self.get().aid);
    const sealed = self.get().vault.seal(`mandate:${name}`, { mandate, handle } satisfies Stored);
    const row = { name, handleHash: sha256(handle), sealed };
    store.db.insert(mandates).values(row).onConflictDoUpdate({ target: mandates.name, set: row }).run();
    const commitment = self.get().vault.tag("mandate", payloadHash(mandate));
    chain.append("anet.negotiation.enabled", { name, mandate: commitment });
    return { name, org_handle: handle, host: origin };
  },

  "anp.disable": ({ store, chain }, { name }) => {
    const row = store.db.select().from(mandates).where(eq(mandates.name, name)).get();
    if (!row) throw new Refusal("not_found", `There is no mandate "${name}".`);
    if (row.handleHash) {
      store.db.update(mandates).set({ handleHash: null }).where(eq(mandates.name, name)).run();
      chain.append("anet.negotiation.disabled", { name });
    }
    return { name, disabled: true };
  },

  "anp.invitation": (identity, { handle }, call) => {
    call.leaveNoTrace();
    const row = identity.store.db
      .select()
      .from(mandates)
      .where(eq(mandates.handleHash, sha256(handle)))
      .get();
    if (!row || identity.hosting.get().status !== "active") throw unauthorized();
    const { private: _, ...envelope } = opened(identity, row).mandate;
    return { mandate: row.name, authority: envelope.offer_authority, envelope };
  },
} satisfies IdentityHandlers;
