// `listen --forward`: a local A2A 1.0 or 0.3 server answers, through the official client.
import { setTimeout as sleep } from "node:timers/promises";
import { type AgentCard, SendMessageRequest, StreamResponse, Task } from "@a2a-js/sdk";
import type { Client } from "@a2a-js/sdk/client";
import * as z from "zod";
import { boundedBody, TooLarge } from "../../outbound/guarded-fetch.ts";
import { MAX_STREAM_BYTES } from "../../outbound/reply-webhook.ts";
import { stockClients } from "../../outbound/stock-link.ts";
import { artifact, message, normalize, type TaskStatus, task, taskStatus } from "../../protocol/a2a.ts";
import { sha256 } from "../../protocol/crypto.ts";
import { cardUrlOf } from "../../protocol/ids.ts";
import type { ListenEvent, Update } from "../../protocol/listen.ts";
import type { Reply } from "../../protocol/reply.ts";
import { fromWireState, isSettled, type State } from "../../protocol/task-state.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { validate } from "../../protocol/validate.ts";
import { CANCELED, type Handler, HandlerError, type Run } from "./handler.ts";
import { localFetch } from "./http.ts";
import { failUnlessOk, type Target } from "./runtimes.ts";

const streamed = z.object({
  message: message.optional(),
  task: task.optional(),
  statusUpdate: z.object({ taskId: z.string(), status: taskStatus }).optional(),
  artifactUpdate: z
    .object({ artifact, append: z.boolean().optional(), lastChunk: z.boolean().optional() })
    .optional(),
});
type Streamed = z.infer<typeof streamed>;

/** A provider cannot ask for credentials through the node, nor cancel in its requester's name. */
const REPLY_STATE: Record<State, Reply["state"]> = {
  submitted: "working",
  working: "working",
  "input-required": "input-required",
  "auth-required": "input-required",
  completed: "completed",
  failed: "failed",
  canceled: "failed",
  rejected: "rejected",
};

const MAX_POLL_MS = 2 * SECOND_MS;

/** A card often names the server's public address. Whatever it names, requests go to the operator's URL. */
const fetchFrom =
  ({ url, headers }: Target, event: ListenEvent): typeof fetch =>
  async (input, init) => {
    const { pathname, search } = new URL(String(input));
    const caller = event.trust === "local" ? undefined : { "x-anet-caller": event.from };
    const response = await localFetch(new URL(url).origin + pathname + search, {
      ...init,
      headers: { ...Object.fromEntries(new Headers(init?.headers)), ...headers, ...caller },
    }).then(failUnlessOk);
    return new Response(boundedBody(response, MAX_STREAM_BYTES), response);
  };

/** The server sees one client, so ids that a sender chose are made its own: no sender can enter another's context. */
function requestFor({ from, thread, message_id, context_id, memo, parts, metadata }: ListenEvent) {
  const scoped = (...ids: unknown[]) => sha256(JSON.stringify([from, ...ids])).slice(0, 32);
  const ids = { messageId: scoped(thread, message_id), contextId: memo ? undefined : scoped(context_id) };
  return SendMessageRequest.fromJSON({
    message: { ...ids, taskId: memo, role: "ROLE_USER", parts, metadata },
  });
}

/** Turns what the server says in one turn into updates, without repeating what it repeats. */
class Relay {
  /** The server's own id for the task. The node keeps it, so a follow-up finds it after a restart. */
  taskId: string | undefined;
  readonly #report: Run["report"];
  readonly #relayed = new Set<string>();
  #artifacts = "[]";
  #working = false;

  constructor(taskId: string | undefined, report: Run["report"]) {
    this.taskId = taskId;
    this.#report = report;
  }

  /** Returns the last word, if this is it. */
  take({ message, task, statusUpdate, artifactUpdate }: Streamed): Update | undefined {
    if (message) return { reply: { message: { parts: message.parts } } };
    if (artifactUpdate) {
      const { artifact, ...how } = artifactUpdate;
      this.#report({ reply: { artifacts: [{ ...artifact, ...how }] } });
    }
    const artifacts = JSON.stringify(task?.artifacts ?? []);
    if (task?.artifacts && artifacts !== this.#artifacts) {
      for (const whole of task.artifacts) this.#report({ reply: { artifacts: [whole] } });
      this.#artifacts = artifacts;
    }
    this.taskId = task?.id ?? statusUpdate?.taskId ?? this.taskId;
    const status = task?.status ?? statusUpdate?.status;
    return status && this.#takeStatus(status);
  }

  #takeStatus({ state: wire, message: said }: TaskStatus): Update | undefined {
    const state = fromWireState(wire);
    const isNew = said?.role === "ROLE_AGENT" && !this.#relayed.has(said.messageId);
    const reply = { state: REPLY_STATE[state], parts: isNew ? said.parts : undefined };
    if (isSettled(state)) return { reply, memo: this.taskId };
    if (isNew) this.#relayed.add(said.messageId);
    if (isNew || !this.#working) this.#report({ reply });
    this.#working = true;
    return undefined;
  }
}

async function converse(
  client: Client,
  event: ListenEvent,
  relay: Relay,
  signal: AbortSignal,
): Promise<Update> {
  const read = (json: unknown) => validate(streamed, normalize(json));
  /** A follow-up's stream may open with the task as the last turn left it, which is no answer yet. */
  let mayBeStale = event.memo !== undefined;
  for await (const received of client.sendMessageStream(requestFor(event), { signal })) {
    const said = read(StreamResponse.toJSON(received));
    const last = mayBeStale && said.task ? undefined : relay.take(said);
    if (last) return last;
    mayBeStale = false;
  }
  // The server did not stream, or stopped before the task settled.
  for (let polls = 0; relay.taskId; polls++) {
    const current = await client.getTask({ tenant: "", id: relay.taskId, historyLength: 0 }, { signal });
    const last = relay.take(read({ task: Task.toJSON(current) }));
    if (last) return last;
    await sleep(Math.min(50 * 2 ** polls, MAX_POLL_MS), undefined, { signal });
  }
  throw new Error("The server answered with neither a task nor a message.");
}

export const replyByA2a =
  (target: Target): Handler =>
  async (event, { signal, report }) => {
    const fetchImpl = fetchFrom(target, event);
    const card = await fetchImpl(cardUrlOf(target.url), { headers: { "a2a-version": "1.0" }, signal });
    const client = await stockClients(fetchImpl).createFromAgentCard((await card.json()) as AgentCard);
    const relay = new Relay(event.memo, report);
    try {
      return await converse(client, event, relay, signal);
    } catch (error) {
      if (relay.taskId && (signal.reason === CANCELED || signal.reason instanceof HandlerError)) {
        const cancel = { tenant: "", id: relay.taskId, metadata: undefined };
        // The task is over here whether or not the server can stop.
        await client.cancelTask(cancel, { signal: AbortSignal.timeout(MAX_POLL_MS) }).catch(() => {});
      }
      throw error instanceof TooLarge
        ? new HandlerError("result_too_large", "The answer is over 8 MiB.")
        : error;
    }
  };
