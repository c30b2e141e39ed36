import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { Agent, barePeer, newPrivateKey, observedState, stateOf, type Task } from "../../src/client/index.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { echo, type Respond, serving, startService, type TestService } from "../support/service.ts";
import {
  allow,
  expectNoJobs,
  type Meddle,
  PATIENT,
  pass,
  type Relay,
  startRelay,
  textsOf,
} from "./support.ts";

let here: TestNode;
let there: TestNode;
let relay: Relay;
let service: TestService;
let respond: Respond;
let requester: TestIdentity;
let provider: TestIdentity;

beforeAll(async () => {
  [here, there] = await Promise.all([TestNode.start(), TestNode.start()]);
  [relay, service] = await Promise.all([startRelay(there), startService((...call) => respond(...call))]);
  requester = await here.identity("requester");
  provider = await there.identity(
    "provider",
    serving("echo", service.url, { limits: { per_caller_inflight: 8 } }),
  );
  await allow(provider, requester);
});

beforeEach(() => {
  respond = echo;
  relay.meddle = pass;
});

afterAll(async () => {
  await Promise.all([expectNoJobs(here, requester.aid), expectNoJobs(there, provider.aid)]);
  await Promise.all([here.stop(), there.stop(), relay.stop(), service.stop()]);
  expect([...here.logs, ...there.logs]).toEqual([]);
});

const send = (text: string, more = {}) =>
  requester.run("task.delegate", { to: relay.to(provider), text, ...more });
const call = (more = {}) =>
  requester.run("task.delegate", { to: relay.to(provider), capability: "echo", wait_ms: 0, ...more });
const runsOf = ({ id }: Task) =>
  service.received.filter(({ headers }) => headers["x-anet-call"] === id).length;
const factsOf = async (id: string) => (await requester.run("task.get", { id })).metadata;
const providerHas = (id: string) =>
  expect.poll(async () => textsOf(await provider.run("task.get", { id })), PATIENT);
const finish = async (id: string) => {
  await provider.run("task.message", { id, state: "completed" });
  await expect.poll(() => factsOf(id), PATIENT).toMatchObject({ "anet.receipt_verified": "verified" });
};
const turnAway: Meddle = ({ response }) => response.writeHead(521).end();
const drop: Meddle = ({ response }) => response.destroy();

test("a hundred turns with a webhook arrive in order, and the receipt covers them all", async () => {
  const chatty = await there.identity("chatty", { auto_reply: { url: service.url, serves: "listed" } });
  await allow(chatty, requester);
  respond = ({ body }, response) => {
    const { text } = JSON.parse(body);
    const state = text === "99" ? "completed" : "input-required";
    response.setHeader("content-type", "application/json").end(JSON.stringify({ text: `re ${text}`, state }));
  };
  const { id } = await requester.run("task.delegate", { to: chatty.url, text: "0" });
  for (let turn = 1; turn < 100; turn++) {
    expect((await requester.run("task.wait", { id, history: 1 })).status.message?.parts).toEqual([
      { text: `re ${turn - 1}` },
    ]);
    await requester.run("task.message", { id, text: String(turn), history: 0 });
  }
  const ended = await requester.run("task.wait", { id });
  expect(textsOf(ended)).toEqual(Array.from({ length: 100 }, (_, turn) => [`${turn}`, `re ${turn}`]).flat());
  expect(ended.metadata?.["anet.receipt_verified"]).toBe("verified");
  await expectNoJobs(there, chatty.aid);
});

describe("behind a proxy that sends a request twice, and answers with the spent nonce's refusal", () => {
  const double: Meddle = async ({ forward, response }) => {
    await forward();
    response.end(await forward());
  };
  const meddleWithSends = (...turns: Meddle[]) => {
    relay.meddle = (passing) => ((passing.method === "SendMessage" && turns.shift()) || pass)(passing);
  };

  test("a call runs once, and its requester gets the result", async () => {
    meddleWithSends(double);
    const sent = await call({ wait_ms: 30_000 });
    expect([stateOf(sent), runsOf(sent)]).toEqual(["completed", 1]);
  });

  test.each([
    ["each new signature is doubled too", [double, double, double]],
    ["the node is then out of reach", [double, ...Array(20).fill(turnAway)]],
  ])("a call that ran is not said to be safe to send again when %s", async (_, turns) => {
    meddleWithSends(...turns);
    const sent = await call({ wait_ms: 30_000, deliver_within_ms: 1000 });
    expect([sent.metadata?.["anet.effect_status"], runsOf(sent)]).toEqual(["UNVERIFIED", 1]);
  });

  test("a follow-up that arrived is reported as delivered", async () => {
    const { id } = await send("Start.");
    await providerHas(id).toEqual(["Start."]);
    meddleWithSends(double, double, double);
    await requester.run("task.message", { id, text: "More." });
    await expect.poll(async () => (await factsOf(id))?.["anet.delivery"], PATIENT).not.toBe("queued");
    expect(await factsOf(id)).toMatchObject({ "anet.delivery": "delivered" });
    await finish(id);
  });
});

test("a requester is not told of its own message, and a notice leaves its safety poll alone", async () => {
  const { id } = await send("Start.");
  const jobs = () =>
    here.sql(requester.aid, "SELECT id, lane FROM jobs WHERE kind = 'sync' AND attempts = 0");
  const looks = () =>
    relay.received.filter(({ body }) => body.includes("GetTask") && body.includes(id)).length;
  await expect.poll(jobs, PATIENT).toHaveLength(1);
  const poll = await jobs();
  for (const text of ["One.", "Two."]) {
    await requester.run("task.message", { id, text });
    await expect.poll(() => factsOf(id), PATIENT).toMatchObject({ "anet.delivery": "delivered" });
  }
  await expectNoJobs(there, provider.aid);
  await provider.run("task.message", { id, text: "Well?", state: "input-required" });
  await requester.run("task.wait", { id });
  expect([looks(), await jobs()]).toEqual([1, poll]);
  await finish(id);
});

test("a question that overtakes the acknowledgement of the last answer is still asked", async () => {
  const { id } = await send("Start.");
  await provider.run("task.message", { id, text: "First?", state: "input-required" });
  await requester.run("task.wait", { id });
  const acknowledged = relay.next("SendMessage", async ({ forward, response }) => {
    const answer = await forward();
    await provider.run("task.message", { id, text: "Second?", state: "input-required" });
    await expect
      .poll(async () => textsOf(await requester.run("task.get", { id })), PATIENT)
      .toContain("Second?");
    response.end(answer);
  });
  await requester.run("task.message", { id, text: "One." });
  await acknowledged;
  const { status } = await requester.run("task.wait", { id });
  expect(status).toMatchObject({
    state: "TASK_STATE_INPUT_REQUIRED",
    message: { parts: [{ text: "Second?" }] },
  });
  await finish(id);
});

describe.each(["requester", "provider"])("with the %s's node killed", (victim) => {
  const restart = () => (victim === "requester" ? here : there).restart();

  test.each(["before the call arrives", "before its answer returns"])("%s, it runs once", async (step) => {
    const started = Promise.withResolvers<void>();
    const killed = relay.next("SendMessage", async ({ forward, response }) => {
      await started.promise;
      if (step === "before its answer returns") await forward();
      await restart();
      response.destroy();
    });
    const { id } = await call({ args: { step } });
    started.resolve();
    await killed;
    const ended = await requester.run("task.wait", { id });
    expect(ended.metadata).toMatchObject({ "anet.effect_status": "OK", "anet.receipt_verified": "verified" });
    expect([observedState(ended), runsOf(ended)]).toEqual([JSON.stringify({ step }), 1]);
  });

  test("while the service works, it is not run again, and the outcome is honest", async () => {
    const reached = Promise.withResolvers<() => void>();
    respond = (_, response) => reached.resolve(() => response.end("done"));
    const { id } = await call();
    const answer = await reached.promise;
    await restart();
    answer();
    const ended = await requester.run("task.wait", { id });
    expect(ended.metadata).toMatchObject({
      "anet.effect_status": victim === "requester" ? "OK" : "UNVERIFIED",
      "anet.receipt_verified": "verified",
    });
    expect(runsOf(ended)).toBe(1);
  });

  test("while a reply is being fetched, the requester's copy catches up", async () => {
    const { id } = await send("Start.");
    const killed = relay.next("GetTask", async ({ response }) => {
      await restart();
      response.destroy();
    });
    // The requester's node may die before it has acknowledged this.
    await provider.run("task.message", { id, text: "Done.", state: "completed" }).catch(() => {});
    await killed;
    expect(textsOf(await requester.run("task.wait", { id }))).toEqual(["Start.", "Done."]);
  });
});

test("a requester that was down when the reply came learns of it", async () => {
  const { id } = await send("Start.");
  await expect
    .poll(
      () => there.sql(provider.aid, `SELECT 1 FROM pushes, tasks WHERE task = n AND tasks.id = '${id}'`),
      PATIENT,
    )
    .toHaveLength(1);
  await here.kill();
  await provider.run("task.message", { id, text: "Done.", state: "completed" });
  await here.resume();
  expect(textsOf(await requester.run("task.wait", { id }))).toEqual(["Start.", "Done."]);
});

test("a node that is down gets every message when it returns, once and in order", async () => {
  await there.kill();
  const { id } = await send("One.", { wait_ms: 0 });
  for (const text of ["Two.", "Three."]) await requester.run("task.message", { id, text });
  await expect
    .poll(() => factsOf(id), PATIENT)
    .toMatchObject({
      "anet.delivery": "queued",
      "anet.delivery_error": expect.stringContaining("No answer"),
    });
  await there.resume();
  await providerHas(id).toEqual(["One.", "Two.", "Three."]);
  await finish(id);
  expect(await factsOf(id)).not.toHaveProperty(["anet.delivery_error"]);
});

test.each([
  ["certainly never arrived", turnAway, "rejected", "UNAVAILABLE", "undeliverable"],
  ["may have arrived", drop, "failed", "UNVERIFIED", "unknown"],
])("when time runs out, a task that %s says so", async (_, meddle, state, effect, delivery) => {
  relay.meddle = meddle;
  const ended = await send("Hello?", { deliver_within_ms: 100 });
  expect(stateOf(ended)).toBe(state);
  expect(ended.metadata).toMatchObject({ "anet.effect_status": effect, "anet.delivery": delivery });
});

test("a call that outlasts both its connection and its delivery time still ends with its result", async () => {
  const reached = Promise.withResolvers<() => void>();
  respond = (_, response) => reached.resolve(() => response.end("late"));
  void relay.next("SendMessage", async ({ forward, response }) => {
    void forward().catch(() => {});
    await reached.promise;
    response.destroy();
  });
  const { id } = await call({ deliver_within_ms: 1 });
  await expect.poll(() => factsOf(id), PATIENT).toMatchObject({ "anet.delivery": "delivered" });
  (await reached.promise)();
  const ended = await requester.run("task.wait", { id });
  expect([observedState(ended), runsOf(ended)]).toEqual(["late", 1]);
});

describe("a cancel", () => {
  test("that closes a session which its provider no longer has ends it at once", async () => {
    const { id } = await requester.run("session.invite", { to: relay.to(provider) });
    await provider.run("session.accept", { id });
    await expect.poll(async () => stateOf(await requester.run("task.get", { id })), PATIENT).toBe("working");
    const error = { code: -32001, message: "Task not found." };
    relay.meddle = ({ response }) => response.end(JSON.stringify({ jsonrpc: "2.0", id: 1, error }));
    expect(stateOf(await requester.run("session.close", { id }))).toBe("canceled");
    await provider.run("session.close", { id });
  });

  test("that overtakes its task still ends both copies", async () => {
    const [held, release] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    void relay.next("SendMessage", async (passing) => {
      held.resolve();
      await release.promise;
      await pass(passing);
    });
    const { id } = await send("Never mind.", { wait_ms: 0 });
    await held.promise;
    const overtook = relay.next("CancelTask", pass);
    const canceling = requester.run("task.cancel", { id });
    await overtook;
    await expect(requester.run("task.message", { id, text: "Wait!" })).rejects.toThrow("being canceled");
    release.resolve();
    expect((await canceling).metadata?.["anet.receipt_verified"]).toBe("verified");
    expect(stateOf(await provider.run("task.get", { id }))).toBe("canceled");
  });

  test.each([
    ["never left needs no provider", turnAway, "UNAVAILABLE"],
    ["went unanswered does not claim that it never ran", drop, "UNVERIFIED"],
  ])("of a task that %s", async (_, meddle, effect) => {
    relay.meddle = (passing) => (passing.method === "CancelTask" && meddle === drop ? pass : meddle)(passing);
    const { id } = await send("Never mind.", { wait_ms: 0 });
    await expect.poll(() => factsOf(id), PATIENT).toHaveProperty(["anet.delivery_error"]);
    const ended = await requester.run("task.cancel", { id });
    expect([stateOf(ended), ended.metadata?.["anet.effect_status"]]).toEqual(["canceled", effect]);
  });
});

describe("a message id", () => {
  test("sent again returns the first task, and with other content is refused by both nodes", async () => {
    const first = await call({ message_id: "once", args: { n: 1 }, wait_ms: 30_000 });
    expect((await call({ message_id: "once", args: { n: 1 } })).id).toBe(first.id);
    expect(runsOf(first)).toBe(1);
    const reused = { code: "message_id_reused" };
    await expect(call({ message_id: "once", args: { n: 2 } })).rejects.toMatchObject(reused);
    const direct = new Agent(provider.url, barePeer(newPrivateKey()).credentials);
    await direct.call("echo", { n: 1 }, "once");
    await expect(direct.call("echo", { n: 2 }, "once")).rejects.toMatchObject(reused);
  });

  test("that the other side has used too loses no message", async () => {
    const { id } = await send("One.", { message_id: "1" });
    await provider.run("task.message", { id, text: "Uno.", message_id: "1" });
    await provider.run("task.message", { id, text: "Dos.", message_id: "2", state: "input-required" });
    await requester.run("task.wait", { id });
    await requester.run("task.message", { id, text: "Two.", message_id: "2" });
    await expect(requester.run("task.message", { id, text: "2!", message_id: "2" })).rejects.toThrow(
      "reused",
    );
    await providerHas(id).toEqual(["One.", "Uno.", "Dos.", "Two."]);
    await finish(id);
  });
});

test("a refused follow-up is reported, and leaves the task open on both sides", async () => {
  const { id } = await send("Start.");
  await provider.run("task.message", { id, text: "Which?", state: "input-required" });
  await requester.run("task.wait", { id });
  await provider.run("peers.remove", { aid: requester.aid });
  await requester.run("task.message", { id, text: "This." });
  const waiting = await requester.run("task.wait", { id });
  expect(stateOf(waiting)).toBe("input-required");
  expect(waiting.metadata?.["anet.delivery_error"]).toContain(`postern peers allow ${requester.aid}`);
  await allow(provider, requester);
  await finish(id);
});

test("a local node polls a published one, which cannot reach it, even while the task waits for input", async () => {
  const published = await TestNode.start({ POSTERN_PUBLIC_ORIGIN: "https://postern.example" });
  const host = await published.identity("host", { inbound: { policy: "open" } });
  const { id } = await requester.run("task.delegate", { to: host.url, text: "Start." });
  await host.run("task.message", { id, text: "Which?", state: "input-required" });
  expect(stateOf(await requester.run("task.wait", { id }))).toBe("input-required");
  await host.run("task.cancel", { id });
  await expect.poll(() => factsOf(id), PATIENT).toMatchObject({ "anet.receipt_verified": "verified" });
  expect(await published.sql(host.aid, "SELECT id FROM pushes")).toEqual([]);
  await published.stop();
});
