// The identity's entry in the directory: whether it has one, and its presence.

import { inDirectory } from "../../src/directory/database.ts";
import { publishCard, withdrawCard } from "../../src/directory/feed.ts";
import { PRESENCE_MS, PRESENCE_SLACK_MS } from "../../src/protocol/listing.ts";
import { verifyReview } from "../../src/protocol/review.ts";
import { isoTime } from "../../src/protocol/time.ts";
import type { Call } from "../runtime/caller.ts";
import type { Settle } from "../runtime/outbox.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import { changeHosting } from "./hosting.ts";
import { relistFounded } from "./market/engagements.ts";
import { moveTo } from "./moving.ts";
import { cardOf } from "./profile.ts";
import { reviewsAfter } from "./social/reviews.ts";

export const LISTING_LANE = "listing";

/** The largest reviews then still fit one D1 statement. */
const REVIEWS_AT_ONCE = 25;

function belongsInDirectory({ hosting, settings }: Identity): boolean {
  const { status, visibility } = hosting.get();
  if (status !== "active" || visibility === "unlisted") return false;
  return (
    visibility === "listed" || settings.get().inbound.public_capabilities.some((entry) => !entry.allow_only)
  );
}

/** Follows whatever may have changed the public card. An identity that was never listed stays unheard of. */
export function relist(identity: Identity): void {
  const { hosting, outbox, store } = identity;
  const [was, listed] = [hosting.get().listed, belongsInDirectory(identity)];
  if (was !== listed) changeHosting(identity, { listed, reviewsListed: { through: 0 } });
  if (was || listed) outbox.schedule(LISTING_LANE, "list", {}, store.now());
}

/** Sends the entry as it stands now, so one attempt covers every change before it. */
export async function sendListing(identity: Identity): Promise<Settle> {
  const { listed, origin, onlineUntil, reviewsListed } = identity.hosting.get();
  const { aid } = identity.self.get();
  const card = listed && cardOf(identity, origin, false);
  const fresh = listed ? reviewsAfter(identity, reviewsListed.through, REVIEWS_AT_ONCE) : [];
  const reviews = fresh.map(({ signed }) => verifyReview(signed));
  await inDirectory(identity.env, (db) =>
    card ? publishCard(db, card, onlineUntil, reviews) : withdrawCard(db, aid),
  );
  return () => {
    const through = fresh.at(-1)?.n;
    if (!through) return;
    // If the directory has started afresh meanwhile, these go again.
    if (identity.hosting.get().reviewsListed === reviewsListed)
      changeHosting(identity, { reviewsListed: { through } });
    if (fresh.length === REVIEWS_AT_ONCE)
      identity.outbox.schedule(LISTING_LANE, "list", {}, identity.store.now() + 1);
  };
}

/** Follows each call that acted. Most only compare two numbers. */
export function notePresence(identity: Identity, { caller, origin }: Call): void {
  const { role, consoleSession } = caller;
  if (role !== "operator" && role !== "agent") return;
  // Only the operator's signature covers the URL, so only the operator can move the card's address.
  if (role === "operator" && !consoleSession) moveTo(identity, origin);
  const hosting = identity.hosting.get();
  if (!hosting.listed) return;
  const lasts = identity.store.now() + PRESENCE_MS;
  if (hosting.onlineUntil >= lasts) return;
  changeHosting(identity, { onlineUntil: lasts + PRESENCE_SLACK_MS });
  relist(identity);
}

export const listingHandlers = {
  "identity.publish": (identity, { visibility }) => {
    const old = identity.hosting.get().visibility;
    if (old !== visibility) {
      changeHosting(identity, { visibility });
      identity.chain.append("anet.policy.changed", { field: "visibility", old, new: visibility });
    }
    relist(identity);
    return { visibility, listed: identity.hosting.get().listed };
  },

  "identity.heartbeat": (identity, _input, call) => {
    notePresence(identity, call);
    const { listed, onlineUntil } = identity.hosting.get();
    return { listed, online_until: listed ? isoTime(onlineUntil) : undefined };
  },

  "identity.relist": (identity, _input, { origin }) => {
    changeHosting(identity, { reviewsListed: { through: 0 } });
    moveTo(identity, origin);
    relist(identity);
    relistFounded(identity, origin);
    return {};
  },
} satisfies IdentityHandlers;
