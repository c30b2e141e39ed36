// The node's small part in sealing. Clients rely on none of it: it only spares honest users a mistake.
import { Refusal } from "../../src/protocol/refusal.ts";
import { partsOf, type Reply } from "../../src/protocol/reply.ts";
import { checkSealKeyStands, pairText, type SealKey, supersedes } from "../../src/protocol/seal-key.ts";
import { INVITERS_KEY, isSealed } from "../../src/protocol/sealed.ts";
import { changeSettings } from "./configure.ts";
import type { Identity, IdentityHandlers } from "./context.ts";
import type { Opening } from "./requester/delegate.ts";
import type { StoredTask } from "./tasks/task-table.ts";

export function publishSealKey(identity: Identity, seal: SealKey | undefined): void {
  const old = identity.settings.get().seal;
  if (!old && !seal) return;
  changeSettings(identity, { seal });
  const [before, after] = [old, seal].map((key) => (key ? pairText(key) : null));
  identity.chain.append("anet.policy.changed", { field: "seal", old: before, new: after });
}

export const isSealedTask = ({ content }: Identity, task: StoredTask): boolean =>
  content.of(task).history.some(isSealed);

export const isInClear = (said: Reply): boolean =>
  [{ parts: partsOf(said) }, ...(said.artifacts ?? [])].some(
    (each) => each.parts.length > 0 && !isSealed(each),
  );

export function checkTakesClear(identity: Identity, task: StoredTask): void {
  if (isSealedTask(identity, task)) {
    throw new Refusal(
      "unsupported",
      `Task ${task.id} is sealed, and takes no clear text. ` +
        "Answer on the machine with the sealing key, through postern mcp or postern message.",
    );
  }
}

/** A client with no key, such as the console or MCP over HTTP, would otherwise answer in clear. */
export function checkStaysSealed(identity: Identity, task: StoredTask, reply: Reply): void {
  if (isInClear(reply)) checkTakesClear(identity, task);
}

/** An invitee may have no way to the inviter's card, and must still know what to seal its lines to. */
export function withInvitersKey({ settings }: Identity, opening: Opening): Opening {
  const [{ seal }, { message }] = [settings.get(), opening];
  if (!seal) return opening;
  return { ...opening, message: { ...message, metadata: { ...message.metadata, [INVITERS_KEY]: seal } } };
}

export const sealHandlers = {
  "seal.publish": (identity, { key }) => {
    checkSealKeyStands(key, identity.self.get().history);
    const { seal } = identity.settings.get();
    if (seal && !supersedes(key, seal))
      throw new Refusal("conflict", "The card has a sealing key that was issued no earlier than this one.");
    publishSealKey(identity, key);
    return {};
  },

  "seal.withdraw": (identity) => {
    publishSealKey(identity, undefined);
    return {};
  },
} satisfies IdentityHandlers;
