// Opens events for the handlers, and seals their replies. A handler never sees what fails a check.
import { idOf, verifyEnvelope } from "../../client/seal/envelope.ts";
import { HANDLED_WITHIN_DAYS, Keyring, type SealMemory } from "../../client/seal/keyring.ts";
import { readTask } from "../../client/seal/open.ts";
import { NOT_SEALED, threadOf } from "../../client/seal/reader.ts";
import { Writer } from "../../client/seal/writer.ts";
import { type Message, type Task, textOf } from "../../protocol/a2a.ts";
import { conversationOf } from "../../protocol/conversation.ts";
import { JOB_KEY } from "../../protocol/job.ts";
import type { ListenEvent, Update } from "../../protocol/listen.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { partsOf } from "../../protocol/reply.ts";
import { isSealed, isSealedPart } from "../../protocol/sealed.ts";
import { DAY_MS } from "../../protocol/time.ts";
import { hint } from "../output.ts";
import type { IdentitySession } from "../session.ts";
import { type Handle, HandlerError, type Handlers, type Run, sendable } from "./handler.ts";

const ONLY_SEALED = "This agent has pinned your sealing key, and takes only sealed text from you.";

/** The event's history is text alone, so the task itself is read, and the event made again from that. */
async function openEvent(keyring: Keyring, event: ListenEvent, task: Task) {
  const { peer, ownRole } = threadOf(task);
  if (task.id !== event.thread || peer !== event.from) throw notVerified("The event is not of its task.");
  const { history = [] } = task;
  const index = history.findLastIndex(
    ({ messageId, role }) => messageId === event.message_id && role !== ownRole,
  );
  const { opened, faults } = await readTask(keyring, task);
  const [envelope, message] = [history[index]?.parts.find(isSealedPart), opened.history?.[index]];
  if (!envelope || !message) throw notVerified(NOT_SEALED);
  if (faults[index]) throw notVerified(faults[index]);
  const { sealed } = verifyEnvelope(envelope);
  if (Date.now() - sealed.header.at > HANDLED_WITHIN_DAYS * DAY_MS)
    throw notVerified(`It was sealed over ${HANDLED_WITHIN_DAYS} days ago, so it may be a replay.`);

  const turns = (opened.history ?? []).flatMap((each, at): Message[] =>
    faults[at] ? [] : [{ ...each, role: each.role === ownRole ? "ROLE_AGENT" : "ROLE_USER" }],
  );
  const { parts } = message;
  const content = { text: textOf(parts), parts, metadata: undefined, history: conversationOf(turns) };
  return {
    id: idOf(sealed),
    event: { ...event, ...content, sealed: true as const },
  };
}

async function sealUpdate<Said extends Update>(
  writer: Writer,
  { type }: ListenEvent,
  said: Said,
): Promise<Said> {
  if (!said.reply) return said;
  const { message, ...given } = said.reply;
  const reply = message ? { ...message, state: "completed" as const } : given;
  // Of the answer to a message the node needs the state alone, and a session's line is text.
  if (type === "message") return { ...said, reply: { state: reply.state } };
  if (type === "task.message")
    return sendable({ ...said, reply: { ...reply, ...(await writer.reply(reply)) } });
  const text = textOf([...partsOf(reply), ...(given.artifacts ?? []).flatMap(({ parts }) => parts)]);
  return sendable({ ...said, reply: await writer.reply({ text: text || undefined }) });
}

/** Sealing takes a while, so progress waits in line, and the verdict behind it. */
async function handleSealed(
  writer: Writer,
  event: ListenEvent,
  run: Run,
  handle: Handle,
): ReturnType<Handle> {
  let reported = Promise.resolve();
  const report = (update: Update) => {
    reported = reported.then(async () => run.report(await sealUpdate(writer, event, update)));
    reported.catch(() => {});
  };
  const verdict = await handle(event, { signal: run.signal, report });
  try {
    await reported;
    return verdict === "retry" ? verdict : await sealUpdate(writer, event, verdict);
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof HandlerError)) throw error;
    hint(`${event.thread}: ${error.message} The task fails.`);
    return { failure: "bad_reply" };
  }
}

export const sealedEvents =
  (
    me: Pick<IdentitySession, "aid" | "plain">,
    memoryNow: () => SealMemory | "off" | undefined,
    dedupe: boolean,
  ): NonNullable<Handlers["around"]> =>
  async ({ sealed: _claimed, ...event }, run, handle) => {
    const memory = memoryNow();
    const keyring = typeof memory === "object" ? new Keyring(me.aid, memory) : undefined;
    const mustBeSealed = isSealed(event) || keyring?.task(event.thread) || keyring?.insistsOn(event.from);
    // A notification is only a summary, which is never sealed.
    if (!mustBeSealed || event.type === "notification") return handle(event, run);
    try {
      if (!keyring?.own.secrets.length) throw new Refusal("forbidden", "This machine has no sealing key.");
      const role = event.type === "session.message" ? undefined : "provider";
      const task = await me.plain.run("task.get", { id: event.thread, role }, run.signal);
      if (task.metadata?.[JOB_KEY] && !isSealed(event) && !keyring.task(event.thread)) {
        hint(`${event.thread}: The node says that this is a job's task, so it is handled in clear.`);
        return await handle(event, run);
      }
      const opened = await openEvent(keyring, event, task);
      const before = dedupe && keyring.handled(opened.id);
      if (before) {
        hint(`${event.thread}: This message was handled before, and is not handled again.`);
        return before.replied ? { failure: "handler_failed" } : {};
      }
      const writer = await Writer.continuing(me.plain, keyring, task);
      if (!writer) throw notVerified("Its seal does not hold.");
      const verdict = await handleSealed(writer, opened.event, run, handle);
      if (verdict !== "retry") keyring.noteHandled(opened.id, Boolean(verdict.reply ?? verdict.failure));
      return verdict;
    } catch (error) {
      const isForged = error instanceof Refusal && error.code === "not_verified";
      hint(
        `${event.thread}: ${(error as Error).message} ${isForged ? "No handler gets it." : "It will be tried again."}`,
      );
      if (!isForged) return "retry";
      // An honest sender with no key at hand should hear why. A sealed task stays as it is.
      const tellsSender = event.type === "task.message" && !isSealed(event) && !keyring?.task(event.thread);
      return tellsSender ? { reply: { state: "rejected", text: ONLY_SEALED } } : {};
    }
  };
