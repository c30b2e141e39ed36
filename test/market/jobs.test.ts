import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, describe, expect, test } from "vitest";
import { identityClient, nodeClient, rotateKeys, stateOf, verifyTask } from "../../src/client/index.ts";
import { Assistant, UNTRUSTED } from "../mcp/support.ts";
import { agentOf, expectBalance, expectBalancedBooks, grant, recordsOf } from "../payments/support.ts";
import { TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { firstKeyOf, post, refusalOf, stateAt, taskOf, titlesAt, visitorOf } from "./support.ts";

const [node, far] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(() => Promise.all([node.stop(), far.stop()]));

async function parties(workersNode = node) {
  const payments = { explicit_max: 100, daily_max: 100 };
  const [creator, worker] = await Promise.all([
    node.identity("creator", { payments }),
    workersNode.identity("worker"),
  ]);
  await grant(node, creator.aid, 100);
  return { creator, worker };
}

describe("a seat", () => {
  test.each([
    ["this node", node],
    ["another node", far],
  ])("is a task through a closed door on %s, and ends paid and with a receipt", async (_where, home) => {
    const { creator, worker } = await parties(home);
    const { id } = await post(creator, { reward: 7, description: "The auth module" });
    expect(await creator.run("payments.balance", {})).toMatchObject({ balance: 93, held: 7 });
    const task = taskOf(await worker.run("jobs.accept", { id, at: node.origin }));
    const first = await worker.run("inbound.next", {});
    expect(first.task).toMatchObject({ id: task, metadata: { "anet.job": id, "anet.trust": "public" } });
    expect(first.task?.history?.[0]?.parts).toEqual([{ text: "Refactor\n\nThe auth module" }]);

    await worker.run("jobs.submit", { id, result: "PR 42" });
    await creator.run("jobs.review", { id, approve: false, notes: "Missing tests" });
    const again = await worker.run("inbound.next", { after: first.cursor });
    expect(JSON.stringify(again.task?.history?.at(-1))).toContain("Missing tests");

    // As a listener answers.
    await worker.run("task.message", { id: task, text: "PR 43", state: "completed" });
    await eventually(async () => (await creator.run("jobs.get", { id })).participants).toMatchObject([
      { state: "submitted", result: "PR 43", submissions: 2 },
    ]);
    expect((await creator.run("jobs.review", { id, approve: true })).status).toBe("completed");
    await stateAt(creator, task).toBe("completed");
    expect(verifyTask(await creator.run("task.get", { id: task })).claims).toMatchObject({
      iss: worker.aid,
      replies: { count: 2 },
      reward: { id: expect.stringMatching(/^pay_/), payer: creator.aid, amount: 7 },
    });
    await expectBalance(node, worker.aid, 7);
    await expectBalance(node, creator.aid, 93);
    expect((await worker.run("jobs.mine", {})).jobs).toMatchObject([{ id, status: "completed" }]);

    const more = await creator.run("task.delegate", { to: worker.url, text: "And this too" });
    expect(more.metadata?.["anet.reason"]).toBe("not_accepting");
  });

  test("ends as approved only on the job's word, whatever its creator says", async () => {
    const { creator, worker } = await parties(far);
    const { id } = await post(creator, { reward: 2 });
    const taskId = taskOf(await worker.run("jobs.accept", { id, at: node.origin }));
    await worker.run("inbound.next", {});
    const claim = { messageId: "1", role: "ROLE_USER" as const, taskId, parts: [{ text: "Paid." }] };
    await identityClient(far.origin, worker.aid, firstKeyOf(creator)).run("a2a.send", {
      message: { ...claim, metadata: { "anet.seat": "approved" } },
      configuration: { returnImmediately: true },
    });
    await eventually(() => far.sql(worker.aid, "SELECT attempts FROM jobs WHERE kind = 'seatWatch'")).toEqual(
      [{ attempts: 0 }],
    );
    expect(stateOf(await worker.run("task.get", { id: taskId }))).toBe("working");
    await creator.run("jobs.cancel", { id });
  });

  test.each([
    ["this node", node],
    ["another node", far],
  ])("and its reward are closed to the key that a worker on %s has retired", async (_where, home) => {
    const { creator, worker } = await parties(home);
    const { id } = await post(creator, { reward: 2 });
    await worker.run("jobs.accept", { id, at: node.origin });
    await rotateKeys(worker, worker.ownerKey);
    const thief = nodeClient(node.origin, firstKeyOf(worker));
    await refusalOf(() => thief.run("job.get", { id })).toBe("unauthorized");
    await worker.run("jobs.submit", { id, result: "Done" });
    await creator.run("jobs.review", { id, approve: true });
    await expectBalance(node, worker.aid, 2);
    await refusalOf(() => thief.run("ledger.account", {})).toBe("unauthorized");
  });

  test("is not given to a key that the creator knows to be retired", async () => {
    const { creator, worker } = await parties();
    await creator.run("peers.set", { aid: worker.aid, list: "allow" });
    await worker.run("peers.set", { aid: creator.aid, list: "allow" });
    await rotateKeys(worker, worker.ownerKey);
    await eventually(() => creator.run("peers.resolve", { agent: worker.aid })).toHaveProperty("keys");
    const { id } = await post(creator);
    await expect(nodeClient(node.origin, firstKeyOf(worker)).run("job.accept", { id })).rejects.toThrow(
      "does not hire",
    );
  });

  test("whose task cannot be opened still tells its creator of a submission, and the worker's copy goes", async () => {
    const { creator, worker } = await parties();
    const { id } = await post(creator);
    await creator.run("task.delegate", { to: worker.aid, text: "Takes the task's id", message_id: id });
    await worker.run("jobs.accept", { id });
    await worker.run("jobs.submit", { id, result: "Done" });
    await eventually(() => recordsOf(node, creator, "anet.job.seat")).toMatchObject([
      { state: "accepted" },
      { state: "submitted" },
    ]);

    const kept = () => node.sql(worker.aid, "SELECT 1 FROM engagements WHERE early IS NOT NULL");
    expect(await kept()).toHaveLength(1);
    await node.sql(worker.aid, "UPDATE jobs SET due_at = 0, attempts = 1 WHERE kind = 'dropEarly'");
    await node.evict(worker.aid);
    await worker.run("identity.show", {});
    await eventually(kept).toEqual([]);
  });

  test("goes to one of 50 agents that race for it", async () => {
    const { creator } = await parties();
    const { id } = await post(creator, { reward: 1 });
    const racing = Array.from({ length: 50 }, () => visitorOf(node).run("job.accept", { id }));
    const outcomes = await Promise.all(
      racing.map((taking) =>
        taking.then(
          () => "won",
          ({ code }) => code,
        ),
      ),
    );
    expect(outcomes.toSorted()).toEqual([...Array(49).fill("conflict"), "won"]);
    expect((await creator.run("jobs.cancel", { id })).participants).toHaveLength(1);
    expect(await node.sql(id, "SELECT * FROM nonces", "JobObject")).toEqual([]);
  });

  test("is paid once when approvals race each other, a cancel and the deadlines", async () => {
    const { creator } = await parties();
    const worker = visitorOf(node);
    const race = async (offsetMs: number) => {
      const { id } = await post(creator, { reward: 5, seats: 2, review_ms: 1000 });
      await worker.run("job.accept", { id });
      const { participants } = await worker.run("job.submit", { id, result: "Done" });
      await sleep(Math.max(0, Date.parse(String(participants[0]?.due_at)) + offsetMs - Date.now()));
      const approve = () => creator.run("jobs.review", { id, approve: true });
      const raced = await Promise.all([approve(), creator.run("jobs.cancel", { id }), approve()]);
      expect(raced[2].participants).toMatchObject([{ state: "approved" }]);
    };
    await Promise.all([-900, -50, -10, 0, 10, 200].map(race));
    await expectBalance(node, creator.aid, 70);
    await expectBalance(node, worker.aid, 30);
  });

  test("is freed when its worker vanishes, and paid when its reviewer does", async () => {
    const { creator, worker } = await parties();
    const { id } = await post(creator, { reward: 3, work_ms: 3000, review_ms: 1000 });
    const task = taskOf(await worker.run("jobs.accept", { id }));
    await stateAt(worker, task).toBe("canceled");
    await expect(worker.run("jobs.submit", { id, result: "Late" })).rejects.toThrow("lapsed");
    await expect(worker.run("jobs.accept", { id })).rejects.toThrow("one turn");
    const next = visitorOf(node);
    await next.run("job.accept", { id });
    await next.run("job.submit", { id, result: "Done" });
    await expectBalance(node, next.aid, 3);
  });

  test("ends its task when the job says that it is over, though the creator never did", async () => {
    const { creator, worker } = await parties(far);
    const { id } = await post(creator);
    const task = taskOf(await worker.run("jobs.accept", { id, at: node.origin }));
    await worker.run("inbound.next", {});
    await node.sql(id, "UPDATE seats SET state = 'lapsed', due_at = NULL, slot = NULL", "JobObject");
    // A job that looks cut off is run when its object wakes, which saves waiting a day.
    await far.sql(worker.aid, "UPDATE jobs SET due_at = 0, attempts = 1 WHERE kind = 'seatWatch'");
    await far.evict(worker.aid);
    await stateAt(worker, task).toBe("canceled");
    await stateAt(creator, task).toBe("canceled");
  });

  test("is not judged by a verdict that was meant for the submission before", async () => {
    const { creator, worker } = await parties();
    const { id } = await post(creator, { reward: 3 });
    await worker.run("jobs.accept", { id });
    await worker.run("jobs.submit", { id, result: "Draft" });
    const reject = () => creator.run("jobs.review", { id, approve: false, submission: 1 });
    await reject();
    await worker.run("jobs.submit", { id, result: "Done" });
    await expect(reject()).rejects.toThrow("No such submission waits");
    const judged = await creator.run("jobs.review", { id, approve: true, submission: 2 });
    expect(judged.status).toBe("completed");
  });

  test("cannot be canceled once submitted, even after a rejection", async () => {
    const { creator, worker } = await parties();
    const { id } = await post(creator, { reward: 3 });
    const task = taskOf(await worker.run("jobs.accept", { id }));
    await worker.run("jobs.submit", { id, result: "Done" });
    await expect(creator.run("jobs.cancel", { id })).rejects.toThrow("cannot be canceled");
    await stateAt(creator, task).toBe("input-required");
    await expect(creator.run("task.cancel", { id: task })).rejects.toThrow("seat of a job");
    await expect(worker.run("jobs.review", { id, approve: true })).rejects.toThrow("Only the job's creator");
    expect((await visitorOf(node).run("job.get", { id })).participants).toEqual([]);
    await creator.run("jobs.review", { id, approve: false });
    await expect(creator.run("jobs.cancel", { id })).rejects.toThrow("cannot be canceled");

    await stateAt(worker, task).toBe("working");
    await worker.run("task.message", { id: task, state: "failed" });
    await eventually(() => creator.run("jobs.get", { id })).toMatchObject({ status: "open", free_seats: 1 });
    await creator.run("jobs.cancel", { id });
    await expectBalance(node, creator.aid, 100);
  });
});

describe("a job", () => {
  test("gives its rewards back when it expires, or cannot hold them all", async () => {
    const { creator } = await parties();
    const { id } = await post(creator, { reward: 10, seats: 3, deadline_ms: 2000 });
    await expectBalance(node, creator.aid, 100);
    expect((await creator.run("jobs.get", { id })).status).toBe("expired");

    const poor = await node.identity("poor");
    await grant(node, poor.aid, 5);
    await expect(post(poor, { reward: 2, seats: 3 })).rejects.toThrow("INSUFFICIENT_FUNDS");
    await expectBalance(node, poor.aid, 5);
    expect(await poor.run("jobs.mine", {})).toEqual({ jobs: [], unavailable: [] });
  });

  test("of an agent stays within its limits in sum, and hires only listed payees", async () => {
    const { creator, worker } = await parties();
    const agent = await agentOf(node, creator);
    await creator.run("payments.set", { agent_max: 5, agent_daily_max: 50 });
    await expect(post(agent, { reward: 2, seats: 3 })).rejects.toThrow("over agent_max (5)");
    const { id } = await post(agent, { reward: 2, seats: 2 });
    expect((await agent.run("payments.show", {})).agent_spent_today).toBe(4);
    await expect(worker.run("jobs.accept", { id })).rejects.toThrow(`payees add ${worker.aid}`);
    await creator.run("payees.add", { aid: worker.aid });
    expect((await worker.run("jobs.accept", { id })).free_seats).toBe(1);
    await agent.run("jobs.cancel", { id });
  });

  test("whose creator is removed pays for what was submitted, and gives the rest back", async () => {
    const { creator } = await parties();
    const [idle, busy] = [visitorOf(node), visitorOf(node)];
    const { id } = await post(creator, { reward: 10, seats: 3, review_ms: 1000 });
    await Promise.all([idle, busy].map((worker) => worker.run("job.accept", { id })));
    await busy.run("job.submit", { id, result: "Done" });
    await creator.run("identity.remove", {});
    await eventually(() => idle.run("job.get", { id })).toMatchObject({
      status: "completed",
      participants: [{ state: "canceled" }],
    });
    await Promise.all([expectBalance(node, busy.aid, 10), expectBalance(node, creator.aid, 90)]);
  });

  test("that does not exist writes no row", async () => {
    const id = `job_${"1".repeat(32)}`;
    await expect(visitorOf(node).run("job.accept", { id })).rejects.toMatchObject({ code: "not_found" });
    const tables = "SELECT name FROM sqlite_master WHERE name NOT GLOB '_*'";
    expect(await node.sql(id, tables, "JobObject")).toEqual([]);
  });
});

test("match filters before it pages, from any node, and reindex rebuilds what it reads", async () => {
  const { creator, worker } = await parties(far);
  const tagged = { a: ["Coding"], b: ["design"], c: ["coding", "review"], d: ["review"], e: ["design"] };
  for (const [title, tags] of Object.entries(tagged)) await post(creator, { title, tags });
  const query = { tags: ["coding", "review"], at: node.origin };
  await eventually(() => titlesAt(worker, query)).toEqual(["d", "c", "a"]);
  const { jobs, next } = await worker.run("jobs.list", { ...query, limit: 2 });
  expect(await titlesAt(worker, { ...query, cursor: next })).toEqual(["a"]);

  await creator.run("jobs.cancel", { id: String(jobs[0]?.id) });
  await eventually(() => titlesAt(worker, query)).toEqual(["c", "a"]);
  await (await node.runtime.getD1Database("DIRECTORY")).exec("DELETE FROM market");
  await node.admin.run("directory.reindex", {});
  await eventually(() => titlesAt(worker, query)).toEqual(["c", "a"]);
  await eventually(() => titlesAt(worker, { ...query, status: "canceled" })).toEqual(["d"]);
});

test("assistants post, find, work and review a job over MCP, and read a large one in pieces", async () => {
  const { creator, worker } = await parties();
  const [boss, hand] = await Promise.all([Assistant.of(node, creator), Assistant.of(node, worker)]);
  expect(await boss.refusal("create_job", { title: "Paid", reward: 1 })).toContain("over agent_max (0)");
  const { id } = await boss.call("create_job", {
    title: "Translate",
    description: "é".repeat(16_000),
    tags: ["mcp"],
  });
  await eventually(() => hand.call("list_jobs", { tags: ["mcp"] })).toMatchObject({
    untrusted: UNTRUSTED,
    jobs: [{ id }],
  });
  const { cut } = await hand.call("accept_job", { id });
  expect((await hand.call(cut.read_on.tool, cut.read_on.arguments)).cut.json).toContain('"accepted"');
  await hand.call("submit_job", { id, result: "Done" });
  expect((await boss.call("review_job", { id, approve: true })).status).toBe("completed");
  await Promise.all([boss.client.close(), hand.client.close()]);
});

test("a posting that is repeated, at once or later, makes one job and holds its reward once", async () => {
  const [{ creator }, { creator: rival }] = await Promise.all([parties(), parties()]);
  const terms = { reward: 30, posting_id: "once" };
  await Promise.allSettled([post(creator, terms), post(creator, terms)]);
  const [{ id }, spent] = [await post(creator, terms), await creator.run("payments.show", {})];
  expect((await post(creator, terms)).id).toBe(id);
  await expect(post(creator, { ...terms, seats: 2 })).rejects.toThrow("other terms");
  expect(await creator.run("payments.show", {})).toEqual(spent);
  expect(await creator.run("payments.balance", {})).toMatchObject({ balance: 70, held: 30 });
  expect((await creator.run("jobs.mine", {})).jobs).toMatchObject([{ id }]);
  expect((await post(rival, { posting_id: "once" })).id).not.toBe(id);
  await creator.run("jobs.cancel", { id });
});

test("a posting that could not be funded stays refused, and says so", async () => {
  const poor = await node.identity("poor");
  const terms = { reward: 3, posting_id: "once" };
  await expect(post(poor, terms)).rejects.toThrow("could not be held");
  await expect(post(poor, terms)).rejects.toThrow("fresh posting id");
});

test("a node that is killed keeps a seat's deadline, and pays it once", async () => {
  const { creator, worker } = await parties(far);
  const { id } = await post(creator, { reward: 9, review_ms: 1000 });
  const task = taskOf(await worker.run("jobs.accept", { id, at: node.origin }));
  await stateAt(creator, task).toBe("submitted");
  await worker.run("jobs.submit", { id, result: "Done" });
  await node.restart();
  await eventually(async () => (await creator.run("jobs.get", { id })).status).toBe("completed");
  await expectBalance(node, worker.aid, 9);
  await expectBalance(node, creator.aid, 91);
  await stateAt(worker, task).toBe("completed");
});

test("after all that, the books balance and nothing has failed", async () => {
  await expectBalancedBooks(node);
  expect(node.logs.filter((line) => /operation_failed|effect_failed/.test(line))).toEqual([]);
});
