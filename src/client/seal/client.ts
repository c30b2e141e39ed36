// An identity's client that seals what it sends and opens what it reads. Its callers need not know.
import type { OperationOf, Output, Request } from "../../operations/index.ts";
import { type Message, type Task, textOf } from "../../protocol/a2a.ts";
import { randomId } from "../../protocol/crypto.ts";
import { deriveTaskId } from "../../protocol/ids.ts";
import { isObject } from "../../protocol/json.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { partsOf } from "../../protocol/reply.ts";
import { ownRoleIn } from "../../protocol/task-state.ts";
import type { IdentityClient } from "../client.ts";
import { inClear, sendingInClear } from "./clear.ts";
import { Keyring, type SealMemory } from "./keyring.ts";
import { openPost, openTask } from "./open.ts";
import { recipientNamed, senderOf } from "./recipients.ts";
import { Writer } from "./writer.ts";

type Reachable = OperationOf<"identity"> | OperationOf<"directory">;

interface Context {
  me: IdentityClient;
  keyring: Keyring;
  signal?: AbortSignal;
}

type Steps = { [Name in Reachable]?: (context: Context, input: Request<Name>) => Promise<Output<Name>> };

const KINDS = { "task.delegate": "task", "message.send": "message", "notify.send": "notification" } as const;
type Opener = keyof typeof KINDS;

async function begin({ me, keyring, signal }: Context, name: Opener, input: Request<Opener>): Promise<Task> {
  // A service is called by its node, which therefore has to read the arguments.
  const isCall = "capability" in input && input.capability !== undefined;
  const wouldSeal = keyring.own.enabled && !isCall;
  const to = wouldSeal && (await recipientNamed(me, keyring, input.to, signal));
  // The card has just been read, so the node need not read it again.
  if (!to) return me.run(name, await inClear(me, input, wouldSeal), signal);
  if ("content_url" in input && input.content_url)
    throw new Refusal(
      "unsupported",
      "A node fetches hosted content, so it cannot be sealed. Send it as text.",
    );

  const { message_id = randomId() } = input;
  const id = deriveTaskId(keyring.aid, to.aid, message_id);
  const thread = { id, kind: KINDS[name], peer: to.aid, ownRole: "ROLE_USER" } as const;
  const writer = new Writer(me, keyring, thread, await senderOf(me, keyring, true), to.key);
  const given = partsOf(input);
  const content = given.length === 0 && "summary" in input ? [{ text: input.summary }] : given;
  let earlier: Message | undefined;
  if (keyring.task(id)) {
    const sent = await me.run("task.get", { id, role: "requester" }, signal).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.code === "task_not_found")) throw error;
    });
    earlier = sent?.history?.[0];
  }
  const parts = await writer.opening(content, earlier);
  return sameTask(id, await me.run(name, { ...input, message_id, text: undefined, parts }, signal));
}

function sameTask(id: string, task: Task): Task {
  if (task.id !== id) throw notVerified(`The node was asked about task ${id}, but answered with another.`);
  return task;
}

/** The node chooses who gets these, so there is no key to seal them to. */
const cannotSeal = (what: string, instead: string, command: string): Refusal =>
  new Refusal(
    "unsupported",
    `${what} cannot be sealed, so nothing was sent. Name one agent, with: postern ${instead}\n` +
      `Or send it in clear with: POSTERN_SEAL=off postern ${command}`,
  );

type Invoking = "invoke.run" | "invoke.pay";

async function invoke({ me, keyring, signal }: Context, name: Invoking, input: Request<Invoking>) {
  if (keyring.own.enabled && input.text) throw cannotSeal("An invocation", "delegate", "invoke");
  return me.run(name, input, signal);
}

const steps: Steps = {
  "task.delegate": (context, input) => begin(context, "task.delegate", input),
  "message.send": (context, input) => begin(context, "message.send", input),
  "notify.send": (context, input) => begin(context, "notify.send", input),

  async "task.message"({ me, keyring, signal }, input) {
    const { id, role, message_id } = input;
    const task = sameTask(id, await me.run("task.get", { id, role }, signal));
    const writer = await Writer.continuing(me, keyring, task);
    if (!writer) return me.run("task.message", await inClear(me, input), signal);
    const ownRole = ownRoleIn(task);
    const earlier = task.history?.find((each) => each.messageId === message_id && each.role === ownRole);
    const sealed = await writer.reply(input, earlier);
    return me.run("task.message", { ...input, ...sealed }, signal);
  },

  async "broadcast.send"({ me, keyring, signal }, input) {
    if (keyring.own.enabled) throw cannotSeal("A broadcast", "send", "broadcast");
    return me.run("broadcast.send", await inClear(me, input), signal);
  },

  "invoke.run": (context, input) => invoke(context, "invoke.run", input),
  "invoke.pay": (context, input) => invoke(context, "invoke.pay", input),

  // The invitation goes in clear. The lines that follow are sealed to the key that this pins.
  async "session.invite"({ me, keyring, signal }, input) {
    if (keyring.own.enabled) await recipientNamed(me, keyring, input.to, signal);
    return me.run("session.invite", input, signal);
  },

  async "task.list"({ me, keyring, signal }, input) {
    const page = await me.run("task.list", input, signal);
    return { ...page, tasks: await Promise.all(page.tasks.map((task) => openTask(keyring, task))) };
  },

  async "inbound.next"({ me, keyring, signal }, input) {
    const { task, cursor } = await me.run("inbound.next", input, signal);
    return { task: task && (await openTask(keyring, task)), cursor };
  },

  async "inbox.list"({ me, keyring, signal }, input) {
    const page = await me.run("inbox.list", input, signal);
    const messages = page.messages.map(async (mail) => {
      const opened = await openPost(keyring, "message", mail);
      return { ...mail, ...opened, text: textOf(opened.parts) };
    });
    return { ...page, messages: await Promise.all(messages) };
  },

  async "notify.pull"({ me, keyring, signal }, input) {
    const entry = await me.run("notify.pull", input, signal);
    const opened = await openPost(keyring, entry.kind, { ...entry, id: input.id });
    return { ...entry, ...opened, text: textOf(opened.parts) };
  },
};

const isTask = (output: unknown): output is Task =>
  isObject(output) && typeof output.id === "string" && isObject(output.status);

/**
 * `me` acts as `aid`. With no memory, this machine has no key, and the node refuses what should have been sealed.
 * With `off`, everything goes in clear on purpose.
 */
export function sealing(
  me: IdentityClient,
  aid: string,
  memory: SealMemory | "off" | undefined,
): IdentityClient {
  if (!memory || memory === "off") return sendingInClear(me, memory === "off");
  const keyring = new Keyring(aid, memory);
  return {
    async run<Name extends Reachable>(name: Name, input: Request<Name>, signal?: AbortSignal) {
      const step = steps[name];
      const output = await (step ? step({ me, keyring, signal }, input) : me.run(name, input, signal));
      if (!isTask(output)) return output;
      const asked =
        name.startsWith("task.") && isObject(input) && "id" in input ? String(input.id) : output.id;
      return (await openTask(keyring, sameTask(asked, output))) as Output<Name>;
    },
  };
}
