// Sending with no sealing key at hand.
import type { OperationOf, Request } from "../../operations/index.ts";
import type { IdentityClient } from "../client.ts";
import { isAttachment, uploadAttached } from "./attachments.ts";

const WITH_WORDS = [
  "task.delegate",
  "task.message",
  "message.send",
  "notify.send",
  "broadcast.send",
  "invoke.run",
  "invoke.pay",
] as const satisfies OperationOf<"identity">[];
type WithWords = (typeof WITH_WORDS)[number];

const carriesWords = (name: string): name is WithWords => WITH_WORDS.includes(name as WithWords);

/** Undefined for a capability call, which is never sealed. */
function readersOf(input: Request<WithWords>): Request<"clear.check"> | undefined {
  if ("id" in input) return { id: input.id, role: input.role };
  if ("capability" in input && input.capability) return undefined;
  return typeof input.to === "string" ? { to: input.to } : {};
}

/** Uploads the attachments, once it is clear that the node will not refuse their message for being unsealed. */
export async function inClear<Input extends Request<WithWords>>(
  me: IdentityClient,
  input: Input,
  isMeant = false,
): Promise<Input> {
  const marked = isMeant ? { ...input, in_clear: true } : input;
  if (!("parts" in input && input.parts?.some(isAttachment))) return marked;
  const readers = !marked.in_clear && readersOf(input);
  if (readers) await me.run("clear.check", readers);
  return { ...marked, parts: await uploadAttached(me, input.parts) };
}

export const sendingInClear = (me: IdentityClient, isMeant: boolean): IdentityClient => ({
  run: async (name, input, signal) =>
    me.run(
      name,
      carriesWords(name)
        ? ((await inClear(me, input as Request<WithWords>, isMeant)) as typeof input)
        : input,
      signal,
    ),
});
