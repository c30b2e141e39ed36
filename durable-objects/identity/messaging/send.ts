// Sending a post: a task like any other, marked in its opening message.
import { DEFAULT_DELIVERY_MS } from "../../../src/operations/tasks.ts";
import type { Message, Part } from "../../../src/protocol/a2a.ts";
import { readCall } from "../../../src/protocol/capability-call.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import { AID_PATTERN, deriveTaskId } from "../../../src/protocol/ids.ts";
import { POST, type Post } from "../../../src/protocol/post.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import { partsOf } from "../../../src/protocol/reply.ts";
import type { Call } from "../../runtime/caller.ts";
import type { Target } from "../agents.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import { withRecipient } from "../recipients.ts";
import { type Opening, sendOpening } from "../requester/delegate.ts";
import { withInvitersKey } from "../sealing.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { viewOf } from "../tasks/view.ts";
import { ledgerFor, offerFee } from "./fees.ts";
import { factsOf } from "./posts.ts";

export function openingFor(post: Post, parts: Part[], messageId = randomId()): Opening {
  const message: Message = { messageId, role: "ROLE_USER", parts, metadata: { [POST]: post } };
  if (readCall(message))
    throw new Refusal("bad_request", "These parts are a capability call; send it with: postern delegate");
  return { message, withinMs: DEFAULT_DELIVERY_MS, facts: factsOf(post) };
}

const show = (identity: Identity, task: StoredTask) => viewOf(identity, task, { historyLength: 0 });

function checkIsPostern({ id }: Target, feature: string): void {
  if (!AID_PATTERN.test(id)) throw new Refusal("unsupported", `${id} has no AID, so it takes no ${feature}.`);
}

async function sendWithFee(identity: Identity, target: Target, opening: Opening, fee: number, call: Call) {
  checkIsPostern(target, "fee");
  const { message } = opening;
  const id = deriveTaskId(identity.self.get().aid, target.id, message.messageId);
  // A retry finds its task, and signs for nothing.
  const isRetry = () => identity.tasks.find("requester", id) !== undefined;
  const ledger = isRetry() ? undefined : await ledgerFor(identity, target, fee, call.origin);
  return identity.store.commit(() => {
    const offer = ledger && !isRetry() ? offerFee(identity, target, { id, fee, ledger }, call) : undefined;
    const metadata = { ...message.metadata, ...offer?.metadata };
    const paid = { ...opening, message: { ...message, metadata }, notes: { purchase: offer?.purchase } };
    return show(identity, sendOpening(identity, target, paid, call));
  });
}

export const sendHandlers = {
  "message.send": (identity, request, call) => {
    const opening = openingFor({ kind: "message" }, partsOf(request), request.message_id);
    return withRecipient(identity, request.to, call.origin, (target) =>
      show(identity, sendOpening(identity, target, opening, call)),
    );
  },

  "notify.send": (identity, { to, message_id, wait_ms: _, text, parts, ...fields }, call) => {
    const given = partsOf({ text, parts });
    const content = given.length > 0 ? given : [{ text: fields.summary }];
    const opening = openingFor({ kind: "notification", ...fields }, content, message_id);
    const { fee } = fields;
    if (!fee) {
      return withRecipient(identity, to, call.origin, (target) =>
        show(identity, sendOpening(identity, target, opening, call)),
      );
    }
    const found = withRecipient(identity, to, call.origin, (target) => target);
    return async () =>
      sendWithFee(identity, typeof found === "function" ? await found() : found, opening, fee, call);
  },

  "session.invite": (identity, { to, message_id, text, ttl_seconds, metadata }, call) => {
    const opening = openingFor({ kind: "session", ttl_seconds, metadata }, [{ text }], message_id);
    return withRecipient(identity, to, call.origin, (target) => {
      checkIsPostern(target, "session");
      if (target.id === identity.self.get().aid)
        throw new Refusal("bad_request", "A session needs another agent.");
      return show(identity, sendOpening(identity, target, withInvitersKey(identity, opening), call));
    });
  },
} satisfies IdentityHandlers;
