import assert from "node:assert/strict";
import { Client } from "undici";
import { type Credentials, observedState, stateOf, type Task } from "../../src/client/index.ts";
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
}

function prepare({ url, credentials, textBytes = 32 }: Load) {
  const args = { text: randomId().padEnd(textBytes, "x") };
  const message = { messageId: randomId(), role: "ROLE_USER", parts: [callPart({ skill: SKILL, args })] };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "SendMessage", params: { message } });
  const headers = {
    "content-type": "application/json",
    "a2a-version": "1.0",
    ...credentials({ method: "POST", url, body }),
  };
  return { args, body, headers, answer: "" };
}

/** Each request is signed before the clock starts, and each answer checked after it stops. */
export async function callsPerSecond(load: Load): Promise<number> {
  const { origin, pathname: path } = new URL(load.url);
  const calls = Array.from({ length: load.calls }, () => prepare(load));
  const waiting = calls.values();
  const connection = async () => {
    const client = new Client(origin);
    for (const call of waiting) {
      const response = await client.request({ path, method: "POST", headers: call.headers, body: call.body });
      call.answer = await response.body.text();
    }
    await client.close();
  };
  const ms = await elapsedMs(() => Promise.all(Array.from({ length: load.connections }, connection)));
  for (const { args, answer } of calls) {
    const task: Task | undefined = JSON.parse(answer).result?.task;
    assert(task && stateOf(task) === "completed" && observedState(task) === JSON.stringify(args), answer);
    load.check?.(task);
  }
  return (load.calls / ms) * 1000;
}
