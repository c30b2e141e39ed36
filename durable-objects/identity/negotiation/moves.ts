// The buyer's reads and moves. The Vendor object makes the one commit that counts, and `follow` copies it.
import { desc, lt } from "drizzle-orm";
import type { Negotiation } from "../../../src/operations/anp.ts";
import type { Input, OperationName } from "../../../src/operations/index.ts";
import { signOffText } from "../../../src/protocol/anp/acceptance.ts";
import type { BuyerMove } from "../../../src/protocol/anp/formats.ts";
import { checkIsNoAcceptance, checkMayFollow } from "../../../src/protocol/anp/negotiation.ts";
import { payloadHash } from "../../../src/protocol/anp/signing.ts";
import { randomId, verifySignature } from "../../../src/protocol/crypto.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { callObject } from "../../runtime/call-object.ts";
import { type Call, fromNode } from "../../runtime/caller.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { eraseNegotiations } from "./erasure.ts";
import { findNegotiation, follow } from "./follow.ts";
import { dropHeld, findHeld, holdIfPrivate, listHeld } from "./held.ts";
import { negotiations } from "./schema.ts";

type BuyerOperation = Extract<OperationName, `vendor.buyer_${string}`>;

function askVendor<Name extends BuyerOperation>(
  { env, self }: Identity,
  { id, vendor }: Negotiation,
  { origin }: Call,
  operation: Name,
  input: Omit<Input<Name>, "session" | "buyer">,
) {
  const whole = { ...input, session: id, buyer: self.get().aid } as Input<Name>;
  return callObject(env, vendor.agent_id, operation, fromNode(origin), whole);
}

async function followed(
  identity: Identity,
  { origin }: Call,
  asked: Promise<Negotiation>,
): Promise<Negotiation> {
  const session = await asked;
  await identity.store.commit(() => follow(identity, session, origin));
  return session;
}

function checkAuthority({ authority }: Negotiation, { kind }: BuyerMove, { caller }: Call): void {
  if (caller.role === "operator") return;
  if (kind === "session_close") throw new Refusal("forbidden", "Only the operator closes a negotiation.");
  if (kind === "counter_offer" && authority === "none") {
    throw new Refusal("forbidden", "The mandate's offer_authority is none, so the agent makes no offers.");
  }
}

export const moveHandlers = {
  "anp.follow": (identity, session, { origin }) => {
    follow(identity, session, origin);
    return {};
  },

  "anp.sessions": ({ store }, { before, limit }) => {
    const rows = store.db
      .select()
      .from(negotiations)
      .where(before ? lt(negotiations.n, before) : undefined)
      .orderBy(desc(negotiations.n))
      .limit(limit + 1)
      .all();
    const page = rows.slice(0, limit);
    return {
      sessions: page.map(({ latest }) => latest),
      next: rows.length > limit ? page.at(-1)?.n : undefined,
    };
  },

  "anp.read": (identity, { session: id, ...page }, call) => {
    const session = findNegotiation(identity, id);
    return () => askVendor(identity, session, call, "vendor.buyer_read", page);
  },

  "anp.log": (identity, { session: id }, call) => {
    const session = findNegotiation(identity, id);
    return () => askVendor(identity, session, call, "vendor.buyer_log", {});
  },

  "anp.send": (identity, { session: id, move, message_id = randomId() }, call) => {
    const session = findNegotiation(identity, id);
    checkAuthority(session, move, call);
    checkIsNoAcceptance(session, move);
    // The same id with other content is another move.
    const ref = `mv_${identity.self
      .get()
      .vault.tag("move", payloadHash([id, message_id, move]))
      .slice(0, 32)}`;
    if (holdIfPrivate(identity, session, move, ref)) {
      checkMayFollow(session, move.kind);
      return { session, sent: false, held: ref };
    }
    return async () => {
      const asked = askVendor(identity, session, call, "vendor.buyer_append", { move, ref });
      return { session: await followed(identity, call, asked), sent: true };
    };
  },

  "anp.held": (identity, _input, { caller }) => ({
    held: listHeld(identity).map(({ answers: _, matches, ...held }) =>
      caller.role === "operator" ? { ...held, matches } : held,
    ),
  }),

  "anp.release": (identity, { id }, call) => {
    const held = findHeld(identity, id);
    const session = findNegotiation(identity, held.session);
    const input = { move: held.move, ref: id, answers: held.answers };
    return async () => {
      const after = await followed(
        identity,
        call,
        askVendor(identity, session, call, "vendor.buyer_append", input),
      );
      await identity.store.commit(() => dropHeld(identity, held, "released"));
      return after;
    };
  },

  "anp.discard": (identity, { id }) => {
    dropHeld(identity, findHeld(identity, id), "discarded");
    return { id, discarded: true };
  },

  "anp.delete": (identity, { session: id }) => {
    const session = findNegotiation(identity, id);
    if (session.status !== "closed")
      throw new Refusal("conflict", `The session is still open. First run: postern anp close ${id}`);
    eraseNegotiations(identity, [session], identity.self.get().aid);
    identity.chain.append("anet.negotiation.deleted", { session: id });
    return { session: id, deleted: true };
  },

  "anp.accept": (identity, { session: id, offer, signature }, call) => {
    const session = findNegotiation(identity, id);
    const { aid, history } = identity.self.get();
    const { owner_key } = history.current;
    if (!verifySignature(owner_key, signOffText(aid, id, offer), signature)) {
      throw new Refusal(
        "forbidden",
        "An acceptance needs the owner key's signature over this session and offer.",
      );
    }
    const sign_off = { offer, owner_key, signature };
    return () =>
      followed(identity, call, askVendor(identity, session, call, "vendor.buyer_accept", { sign_off }));
  },
} satisfies IdentityHandlers;
