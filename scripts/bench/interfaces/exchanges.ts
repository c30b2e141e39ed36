// The features that go from one agent to another.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { fetchPart, observedState, stateOf, type Task, uploadPart } from "../../../src/client/index.ts";
import { textOf } from "../../../src/protocol/a2a.ts";
import { KIB } from "../../../src/protocol/bytes.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { say } from "../../../test/console/session.ts";
import { serving } from "../../../test/support/service.ts";
import { ROOMY_LIMITS, SKILL } from "../load.ts";
import { prose, rows } from "./inputs.ts";
import { type Feature, parties, type Stage, scratchPath } from "./stage.ts";

export const echoing = ({ echoUrl }: Stage, price = 0) =>
  serving(SKILL, echoUrl, { limits: ROOMY_LIMITS, capability: { price } });

/** Checks that a call with fresh arguments comes back with them. */
const echoOf =
  ({ scale }: Stage) =>
  (call: (args: JsonObject) => Promise<Task>) =>
  async () => {
    const args = rows(10 * scale);
    assert.deepEqual(JSON.parse(observedState(await call(args)) ?? "null"), args);
  };

const callLine = (to: string, args: JsonObject) => [
  "delegate",
  to,
  "--capability",
  SKILL,
  "--args",
  JSON.stringify(args),
];

export const call: Feature = async (stage) => {
  const { requester, caller, to } = await parties(stage, echoing(stage));
  const echo = echoOf(stage);
  return {
    api: echo((args) => requester.run("task.delegate", { to, capability: SKILL, args })),
    a2a: echo((args) => caller.call(SKILL, args)),
    mcp: echo((args) => requester.mcp("send_message", { to, skill: SKILL, args })),
    cli: echo((args) => requester.cli(...callLine(to, args))),
  };
};

/** A call, its quote, and the payment that has it run. */
export const payment: Feature = async (stage) => {
  const { requester, bare, caller, to } = await parties(stage, echoing(stage, 1));
  for (const { aid } of [requester, bare])
    await stage.node.admin.run("credits.grant", { account: aid, amount: 1000, ref: randomId() });
  await requester.run("payments.set", { agent_max: 1, agent_daily_max: 1000, daily_max: 1000 });
  await requester.run("payees.add", { aid: to });
  const echo = echoOf(stage);
  return {
    api: echo(async (args) => {
      const { id } = await requester.run("task.delegate", { to, capability: SKILL, args });
      return requester.run("payments.submit", { id });
    }),
    a2a: echo(async (args) => caller.pay(await caller.call(SKILL, args), bare.payer, 1)),
    mcp: echo(async (args) => {
      const { id } = await requester.mcp("send_message", { to, skill: SKILL, args });
      return requester.mcp("submit_payment", { task_id: id });
    }),
    cli: echo(async (args) => requester.cli("pay", (await requester.cli(...callLine(to, args))).id)),
  };
};

/** A task in text, its provider's reply, and the requester's reading of that. */
export const textTask: Feature = async (stage) => {
  const { provider, requester, caller, to } = await parties(stage);
  const end = (id: string, text: string) => provider.run("task.message", { id, text, state: "completed" });
  const turn = (take: (question: string, reply: string) => Promise<Task>) => async () => {
    const reply = prose(150 * stage.scale);
    const task = await take(prose(150 * stage.scale), reply);
    const last = task.status.message ?? task.history?.at(-1);
    assert.deepEqual([stateOf(task), textOf(last?.parts ?? [])], ["completed", reply]);
  };
  return {
    api: turn(async (text, reply) => {
      const { id } = await requester.run("task.delegate", { to, text });
      await end(id, reply);
      return requester.run("task.wait", { id });
    }),
    a2a: turn(async (text, reply) => {
      const { id } = await say(caller, text);
      await end(id, reply);
      return caller.getTask(id);
    }),
    mcp: turn(async (text, reply) => {
      const { id: task_id } = await requester.mcp("send_message", { to, text });
      await provider.mcp("reply_task", { task_id, text: reply, state: "completed" });
      return requester.mcp("wait_task", { task_id });
    }),
    cli: turn(async (text, reply) => {
      const { id } = await requester.cli("delegate", to, text);
      await provider.cli("end", id, reply);
      return requester.cli("task", "wait", id);
    }),
  };
};

/** A message that is sent, read and acknowledged. */
export const message: Feature = async (stage) => {
  const { provider, requester, to } = await parties(stage);
  type Inbox = { messages: { parts: { text?: string }[] }[] };
  const delivery = (deliver: (text: string) => Promise<Inbox>) => async () => {
    const text = prose(150 * stage.scale);
    assert.deepEqual(
      (await deliver(text)).messages.map(({ parts }) => textOf(parts)),
      [text],
    );
  };
  return {
    api: delivery(async (text) => {
      const { id } = await requester.run("message.send", { to, text });
      const inbox = await provider.run("inbox.list", {});
      await provider.run("inbox.ack", { ids: [id] });
      return inbox;
    }),
    mcp: delivery(async (text) => {
      const { id } = await requester.mcp("post_message", { to, text });
      const inbox = await provider.mcp("read_inbox", {});
      await provider.mcp("handle_received", { id, action: "ack" });
      return inbox;
    }),
    cli: delivery(async (text) => {
      await requester.cli("send", to, "--text", text);
      return provider.cli("inbox", "list", "--ack");
    }),
  };
};

/** A file that is uploaded, sent with a task, and fetched by its provider. */
export const file: Feature = async (stage) => {
  const { provider, requester, to } = await parties(stage);
  const transfer = (carry: (bytes: Buffer) => Promise<Uint8Array>) => async () => {
    const bytes = randomBytes(256 * KIB * stage.scale);
    assert(bytes.equals(await carry(bytes)));
  };
  return {
    api: transfer(async (bytes) => {
      const { id } = await requester.run("task.delegate", {
        to,
        parts: [await uploadPart(requester, bytes)],
      });
      const [part = {}] = (await provider.run("task.get", { id })).history?.[0]?.parts ?? [];
      return fetchPart(part, { me: provider, node: stage.node.origin });
    }),
    cli: transfer(async (bytes) => {
      const [sent, received] = [scratchPath(stage), scratchPath(stage)];
      writeFileSync(sent, bytes);
      const { id } = await requester.cli("delegate", to, "--file", sent);
      await provider.cli("blob", "get", id, "-o", received);
      return readFileSync(received);
    }),
  };
};
