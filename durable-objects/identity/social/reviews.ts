// A requester signs a review; its provider's identity keeps it, and passes it to the directory.

import { asc, desc, eq, gt, lt } from "drizzle-orm";
import { verifyReceipt } from "../../../src/protocol/receipt.ts";
import { notVerified, Refusal } from "../../../src/protocol/refusal.ts";
import { barToReview, reviewStatements, verifyReview } from "../../../src/protocol/review.ts";
import { SECOND_MS } from "../../../src/protocol/time.ts";
import { askAsPeer } from "../as-peer.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { relist } from "../listing.ts";
import { kindOf } from "../messaging/posts.ts";
import { placeOf } from "../signed-cards.ts";
import { ownTask } from "../tasks/own-tasks.ts";
import { reviews } from "./schema.ts";

export const reviewsAfter = ({ store }: Identity, n: number, limit: number) =>
  store.db.select().from(reviews).where(gt(reviews.n, n)).orderBy(asc(reviews.n)).limit(limit).all();

export const reviewHandlers = {
  "review.write": (identity, { id, rating, text }, { origin }) => {
    const { facts, peer, notes } = ownTask(identity, { id, role: "requester" });
    if (facts["anet.receipt_verified"] !== "verified")
      throw new Refusal(
        "conflict",
        `Task ${id} has not ended with a verified receipt, which a review needs.`,
      );
    const { aid, history, signer } = identity.self.get();
    const receipt = String(facts["anet.receipt"]);
    const bar = barToReview(verifyReceipt(receipt).claims, aid);
    if (bar) throw new Refusal("conflict", bar);
    const iat = Math.floor(identity.store.now() / SECOND_MS);
    const signed = reviewStatements.signer(history, signer)({ iss: aid, iat, rating, text, receipt });
    return async () => {
      const provider = placeOf({ id: peer, url: notes.url }, origin);
      const { recorded } = await askAsPeer(identity, provider, "review.submit", { signed });
      if (recorded)
        await identity.store.commit(() =>
          identity.chain.append("anet.review.sent", { task: id, peer, rating }),
        );
      return verifyReview(signed);
    };
  },

  // No list or quota applies, or a provider could deny whoever it has let down. Each receipt was admitted once.
  "review.submit": (identity, { signed }, call) => {
    const { store, self, chain } = identity;
    const { reviewer, task, rating, text } = verifyReview(signed, self.get().history);
    // The request is checked against the caller's pinned keys, so a retired key cannot bring its own review.
    if (reviewer !== call.caller.id) throw notVerified("A review is submitted by its reviewer.");
    const done = identity.tasks.find("provider", task);
    if (!done || kindOf(done))
      throw new Refusal("conflict", `Task ${task} asked for no work, so it has no review.`);
    const earlier = store.db.select().from(reviews).where(eq(reviews.task, task)).get();
    if (earlier) {
      const first = verifyReview(earlier.signed);
      if (first.rating !== rating || first.text !== text)
        throw new Refusal("conflict", `Task ${task} has had its review, and a review is never changed.`);
      call.leaveNoTrace();
      return { recorded: false };
    }
    store.db.insert(reviews).values({ task, signed }).run();
    chain.append("anet.review.received", { task, peer: reviewer, rating });
    relist(identity);
    return { recorded: true };
  },

  "review.list": (identity, { before, limit }, call) => {
    const isOwn = call.caller.role === "operator" || call.caller.role === "agent";
    if (!isOwn) call.leaveNoTrace();
    if (!isOwn && !identity.hosting.get().listed) return { reviews: [] };
    const rows = identity.store.db
      .select()
      .from(reviews)
      .where(before === undefined ? undefined : lt(reviews.n, before))
      .orderBy(desc(reviews.n))
      .limit(limit + 1)
      .all();
    return {
      reviews: rows.slice(0, limit).map(({ signed }) => verifyReview(signed)),
      next: rows.length > limit ? rows[limit - 1]?.n : undefined,
    };
  },
} satisfies IdentityHandlers;
