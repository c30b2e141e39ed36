import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { answer } from "../../src/mcp/answer.ts";
import { cut, MAX_RESULT_BYTES, pieceOf, sizeOf } from "../../src/mcp/cut.ts";
import type { Run } from "../../src/mcp/tool.ts";
import { jobTools } from "../../src/mcp/tools/jobs.ts";
import { Refusal } from "../../src/protocol/refusal.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { Assistant, allow, UNTRUSTED } from "./support.ts";

/** Characters of one to four bytes, and some that JSON must escape. */
const HUGE = Array.from({ length: 4000 }, (_, line) => `${line} "é" \\ 語 🦉\n`).join("");

let node: TestNode;
let service: TestService;
let me: TestIdentity;
let friend: TestIdentity;
let assistant: Assistant;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService((_, response) => response.end(HUGE))]);
  [me, friend] = await Promise.all([
    node.identity("me"),
    node.identity("friend", serving("big", service.url)),
  ]);
  await Promise.all([allow(me, friend), allow(friend, me)]);
  assistant = await Assistant.of(node, me);
});

afterAll(() => Promise.all([node.stop(), service.stop()]));

type Result = Awaited<ReturnType<Assistant["call"]>>;

/** Does as each piece says, and nothing else. */
async function readOn(first: Result) {
  let piece = first;
  let json = piece.cut.json;
  while (piece.cut.read_on) {
    piece = await assistant.call(piece.cut.read_on.tool, piece.cut.read_on.arguments);
    expect(piece.untrusted).toEqual(UNTRUSTED);
    expect([piece.id, piece.status?.state]).toEqual([first.id, first.status?.state]);
    json += piece.cut.json;
  }
  return JSON.parse(json);
}

test("one huge artifact is read to its end, each piece with the task's id and outcome, and the skill runs once", async () => {
  const first = await assistant.call("send_message", { to: friend.aid, skill: "big" });
  expect(first).toMatchObject({
    id: expect.stringMatching(/^ix_/),
    status: { state: "TASK_STATE_COMPLETED" },
    metadata: { "anet.effect_status": "OK" },
  });
  expect((await readOn(first)).artifacts[0].parts[0].data.observed_state).toBe(HUGE);
  expect(service.received).toHaveLength(1);
});

test("one huge inbound text keeps its cursor, and is read to its end while the task grows", async () => {
  const { id } = await friend.run("task.delegate", { to: me.aid, text: HUGE });
  const first = await assistant.call("wait_task");
  expect(first).toMatchObject({ id, cursor: 1 });
  await friend.run("task.message", { id, text: "And one more thing." });
  await assistant.call("wait_task", { cursor: first.cursor });
  expect((await readOn(first)).history).toMatchObject([
    { parts: [{ text: HUGE }] },
    { parts: [{ text: "And one more thing." }] },
  ]);
});

test("pieces of two versions of a task are never joined", async () => {
  const sent = await assistant.call("send_message", { to: friend.aid, text: HUGE });
  expect(sent.cut, "an agent's own words are not echoed").toBeUndefined();
  const { id } = sent;
  await friend.run("task.message", { id, state: "input-required", text: HUGE });
  const { read_on } = (await assistant.call("wait_task", { task_id: id })).cut;
  await friend.run("task.message", { id, state: "completed", text: "Never mind." });
  await expect.poll(async () => (await me.run("task.get", { id })).history, PATIENTLY).toHaveLength(3);
  expect(await assistant.refusal(read_on.tool, read_on.arguments)).toContain("has changed");
});

test("a huge card is read to its end", async () => {
  const stock = await startService((_, response) => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ name: "wordy", description: HUGE }));
  });
  const { card } = await readOn(await assistant.call("get_agent_card", { agent: stock.url }));
  await stock.stop();
  expect(card.description).toBe(HUGE);
});

test("a long list comes in shorter pages that leave nothing out", async () => {
  const context_id = "c".repeat(250);
  const sent = await Promise.all(
    Array.from({ length: 30 }, () =>
      me.run("task.delegate", { to: friend.aid, text: "語".repeat(200), context_id }),
    ),
  );
  const first = await assistant.call("list_tasks", { context_id, limit: 40 });
  const second = await assistant.call("list_tasks", { context_id, limit: 40, before: first.next });
  expect(first.tasks.length).toBeLessThan(sent.length);
  const idsOf = (tasks: { id: string }[]) => tasks.map(({ id }) => id).sort();
  expect(idsOf([...first.tasks, ...second.tasks])).toEqual(idsOf(sent));
});

test("a page that is far too large is read just once more, and nearly fills the answer", async () => {
  const limits: number[] = [];
  const list = async (_name: string, { limit }: { limit: number }) => {
    limits.push(limit);
    return { jobs: Array.from({ length: Math.min(limit, 60) }, () => ({ title: "x".repeat(2000) })) };
  };
  await answer("list_jobs", jobTools.list_jobs, list as Run, { limit: 100 });
  expect(limits).toEqual([100, 10]);
});

test("a posting that gets no answer names the id that makes its retry safe", async () => {
  const ids: string[] = [];
  const lose = async (_name: string, { posting_id }: { posting_id: string }): Promise<unknown> => {
    ids.push(posting_id);
    throw new Refusal("unavailable", "No answer.");
  };
  const { content } = await answer("create_job", jobTools.create_job, lose as Run, { title: "Once" });
  expect(JSON.parse(String(content[0]?.text)).error.message).toContain(`posting_id "${ids[0]}"`);
});

test("any text is cut into well-formed pieces within the limit, which join to the whole", () => {
  const repeated = fc.tuple(fc.string({ unit: "binary", minLength: 1 }), fc.integer({ min: 1, max: 10_000 }));
  return fc.assert(
    fc.property(repeated, ([unit, times]) => {
      const pieces = { head: {}, body: { text: unit.repeat(times) }, source: { tool: "t", arguments: {} } };
      let json = "";
      let from: unknown;
      do {
        const result = pieceOf(pieces, from as string | undefined);
        const piece = cut.parse(result.cut);
        expect(sizeOf(result)).toBeLessThanOrEqual(MAX_RESULT_BYTES);
        expect(piece.json.isWellFormed()).toBe(true);
        json += piece.json;
        from = piece.read_on?.arguments.from;
      } while (from);
      expect(JSON.parse(json)).toEqual(pieces.body);
    }),
    { seed: 6, numRuns: 30 },
  );
});

test("a large notification is pulled in pieces", async () => {
  const { id } = await friend.run("notify.send", { to: me.aid, summary: "Long", text: HUGE });
  const pulled = await assistant.call("handle_received", { id, action: "pull" });
  expect((await readOn(pulled)).parts).toEqual([{ text: HUGE }]);
});

test("wrong arguments get a short answer that names the fault, however many there are", async () => {
  const parts = Array.from({ length: 100_000 }, () => 1);
  expect(await assistant.refusal("send_message", { to: friend.aid, parts })).toMatch(/parts/);
  expect(await assistant.refusal("get_task", { task_id: "x".repeat(50_000) })).toMatch(/task_id/);
  await expect(assistant.call("constructor")).rejects.toThrow("no tool of that name");
});
