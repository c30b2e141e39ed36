// A broadcast is one message task for each recipient, all in one context.
import { and, asc, eq } from "drizzle-orm";
import type { Output } from "../../../src/operations/index.ts";
import { byteLength, KIB } from "../../../src/protocol/bytes.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { outcomeOf } from "../../../src/protocol/post.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { partsOf } from "../../../src/protocol/reply.ts";
import { WIRE_STATE } from "../../../src/protocol/task-state.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { sendOpening } from "../requester/delegate.ts";
import { tasks } from "../schema.ts";
import { inContext } from "../tasks/filters.ts";
import { resolveAudience } from "./audience.ts";
import { openingFor } from "./send.ts";

/** It is stored once for each recipient. */
const MAX_BYTES = 16 * KIB;

const contextOf = (broadcastId: string): string => `broadcast:${broadcastId}`;

function report({ store }: Identity, broadcastId: string): Output<"broadcast.get"> {
  const sent = store.db
    .select({ id: tasks.id, to: tasks.peer, state: tasks.state, facts: tasks.facts })
    .from(tasks)
    .where(and(inContext(contextOf(broadcastId)), eq(tasks.role, "requester")))
    .orderBy(asc(tasks.n))
    .all();
  if (sent.length === 0) throw new Refusal("not_found", `This identity sent no broadcast ${broadcastId}.`);
  const counts = { delivered: 0, held: 0, queued: 0, refused: 0, failed: 0 };
  const outcomes = sent.map(({ id, to, state, facts }) => {
    const outcome = outcomeOf({ status: { state: WIRE_STATE[state] }, metadata: facts });
    counts[outcome] += 1;
    return {
      to,
      id,
      outcome,
      reason: (facts["anet.reason"] ?? facts["anet.delivery_error"]) as string | undefined,
    };
  });
  return { broadcast_id: broadcastId, counts, outcomes };
}

export const broadcastHandlers = {
  "broadcast.send": (identity, request, call) => {
    const { broadcast_id: id = randomId() } = request;
    const parts = partsOf(request);
    if (byteLength(JSON.stringify(parts)) > MAX_BYTES)
      throw new Refusal("too_large", `A broadcast may take ${MAX_BYTES / KIB} KiB; nothing was sent.`);
    const opening = {
      ...openingFor({ kind: "message" }, parts, contextOf(id)),
      contextId: contextOf(id),
      notes: { inBulk: true },
    };
    return async () => {
      const audience = await resolveAudience(identity, request, call.origin);
      if (audience.length === 0)
        throw new Refusal("not_found", "Nobody is in that audience; nothing was sent.");
      return identity.store.commit(() => {
        identity.outbox.fromAlarm(() => {
          for (const target of audience) sendOpening(identity, target, opening, call);
        });
        return report(identity, id);
      });
    };
  },

  "broadcast.get": (identity, { broadcast_id }) => report(identity, broadcast_id),
} satisfies IdentityHandlers;
