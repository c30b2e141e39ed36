import assert from "node:assert/strict";
import { Client } from "undici";
import { type Credentials, type Message, observedState, stateOf, type Task } from "../../src/client/index.ts";
import { callPart } from "../../src/protocol/capability-call.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import { elapsedMs } from "./measure.ts";

export const SKILL = "text.echo";

/** Limits that are all checked and counted, and never reached. */
export const ROOMY_LIMITS = {
  per_caller_per_min: 1e9,
  per_caller_per_day: 1e9,
  global_per_min: 1e9,
  max_inflight: 64,
  per_caller_inflight: 64,
  max_args_bytes: 1024 * 1024,
};

export interface Load {
  url: string;
  credentials: Credentials;
  connections: number;
  calls: number;
  textBytes?: number;
  /** A further check on each answer. */
  check?(task: Task): unknown;
  /** For calls of two requests: the message that answers the first one's task. */
  reply?(task: Task): Message;
  /** Resolves once the work that follows the last answer is done, which is timed too. */
  settled?(): Promise<void>;
}

function prepare({ url, credentials }: Load, message: Message) {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } });
  const headers = {
    "content-type": "application/json",
    "a2a-version": "1.0",
    ...credentials({ method: "POST", url, body }),
  };
  return { body, headers, answer: "" };
}

/** Each request is signed before the clock starts, and each answer read after it stops. */
async function sendAll(load: Load, messages: Message[]): Promise<{ ms: number; tasks: Task[] }> {
  const { origin, pathname: path } = new URL(load.url);
  const calls = messages.map((message) => prepare(load, message));
  const waiting = calls.values();
  const connection = async () => {
    const client = new Client(origin);
    for (const call of waiting) {
      const response = await client.request({ path, method: "POST", headers: call.headers, body: call.body });
      call.answer = await response.body.text();
    }
    await client.close();
  };
  const ms = await elapsedMs(async () => {
    await Promise.all(Array.from({ length: load.connections }, connection));
    await load.settled?.();
  });
  return { ms, tasks: calls.map(({ answer }) => JSON.parse(answer).result?.task ?? assert.fail(answer)) };
}

export async function callsPerSecond(load: Load): Promise<number> {
  const sent = Array.from({ length: load.calls }, () => ({
    text: randomId().padEnd(load.textBytes ?? 32, "x"),
  }));
  const first = await sendAll(
    load,
    sent.map((args) => ({
      messageId: randomId(),
      role: "ROLE_USER",
      parts: [callPart({ skill: SKILL, args })],
    })),
  );
  const second = load.reply && (await sendAll(load, first.tasks.map(load.reply)));
  for (const [index, task] of (second ?? first).tasks.entries()) {
    const isEcho = stateOf(task) === "completed" && observedState(task) === JSON.stringify(sent[index]);
    if (!isEcho) assert.fail(JSON.stringify(task));
    load.check?.(task);
  }
  return (load.calls / (first.ms + (second?.ms ?? 0))) * 1000;
}
