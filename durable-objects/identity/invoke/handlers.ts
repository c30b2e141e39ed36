import { and, desc, eq } from "drizzle-orm";
import type { Input } from "../../../src/operations/index.ts";
import type { Message } from "../../../src/protocol/a2a.ts";
import { callPart } from "../../../src/protocol/capability-call.ts";
import { TEXT_SKILL } from "../../../src/protocol/card.ts";
import { randomId, sha256 } from "../../../src/protocol/crypto.ts";
import type { Tier } from "../../../src/protocol/spending.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { tasks } from "../schema.ts";
import { inContext } from "../tasks/filters.ts";
import { checkSameRequest } from "../tasks/repeats.ts";
import { viewOf } from "../tasks/view.ts";
import { openAttempt } from "./attempts.ts";
import { findCandidates } from "./candidates.ts";

/** A retry may rank the candidates otherwise, so it is recognized by its context and not by a task's id. */
function latestAttempt(identity: Identity, contextId: string, message: Message) {
  const latest = identity.store.db
    .select()
    .from(tasks)
    .where(and(inContext(contextId), eq(tasks.role, "requester")))
    .orderBy(desc(tasks.n))
    .all()
    .find(({ notes }) => notes.invocation);
  if (latest) checkSameRequest(identity, latest, message);
  return latest;
}

const invokeUnder =
  (tier: Tier) =>
  (identity: Identity, input: Input<"invoke.run">, { origin }: Call) => {
    const { slot = TEXT_SKILL, args = {}, max_credits: maxCredits, message_id = randomId() } = input;
    const parts = slot === TEXT_SKILL ? [{ text: input.text }] : [callPart({ skill: slot, args })];
    // Its own id, so that it can meet no task that `delegate` sent under the same one.
    const messageId = sha256(`postern-invoke\n${identity.self.get().aid}\n${message_id}`).slice(0, 32);
    const message: Message = { messageId, role: "ROLE_USER", parts };
    const contextId = `cx_${messageId}`;
    const earlier = latestAttempt(identity, contextId, message);
    if (earlier) return viewOf(identity, earlier);

    return async () => {
      const wanted = { slot, maxCredits, tier };
      const candidates = await findCandidates(identity, input, wanted, origin);
      const open = () =>
        openAttempt(
          identity,
          { ...wanted, candidates, earlier: [] },
          { messageId, parts, contextId, origin },
        );
      return identity.store.commit(() =>
        viewOf(identity, latestAttempt(identity, contextId, message) ?? open()),
      );
    };
  };

export const invokeHandlers = {
  "invoke.run": invokeUnder("agent"),
  "invoke.pay": invokeUnder("manual"),
} satisfies IdentityHandlers;
