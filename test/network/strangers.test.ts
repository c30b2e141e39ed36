// Providers that are not a sound Postern node: stock A2A servers, and broken or lying nodes.
import { Readable } from "node:stream";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { signedAs } from "../../src/client/credentials.ts";
import { identityClient, stateOf, verifyKeyHistory } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { GENEROUS } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { startStockServer } from "./stock-server.ts";
import { expectNoJobs, type Meddle, pass, type Relay, startRelay, textsOf } from "./support.ts";

const TOKEN = "a-token-of-some-length";

let node: TestNode;
let service: TestService;
let relay: Relay;
let requester: TestIdentity;
let provider: TestIdentity;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService()]);
  relay = await startRelay(node);
  requester = await node.identity("requester");
  provider = await node.identity("provider", serving("echo", service.url));
});

afterEach(() => expectNoJobs(node, requester.aid));

afterAll(async () => {
  await Promise.all([node.stop(), service.stop(), relay.stop()]);
  expect(node.logs).toEqual([]);
});

describe.each([
  ["1.0", "SendMessage"],
  ["0.3", "message/send"],
] as const)("a stock A2A %s server", (version, sendMethod) => {
  test("holds a conversation by name with a stored token, and its result has no receipt", async () => {
    const stock = await startStockServer(version, TOKEN);
    const refused = await requester.run("task.delegate", { to: stock.url, text: "Greet me." });
    expect(refused.metadata).toMatchObject({
      "anet.reason": "unauthorized",
      "anet.delivery": "undeliverable",
    });

    const name = `stock-${version}`;
    await requester.run("peers.set", { aid: stock.url, list: "allow", name, token: TOKEN });
    const { id } = await requester.run("task.delegate", { to: name, text: "Greet me." });
    expect(stateOf(await requester.run("task.wait", { id }))).toBe("input-required");
    await requester.run("task.message", { id, text: "Ada" });
    const ended = await requester.run("task.wait", { id });
    expect(textsOf(ended)).toEqual(["Greet me.", "Your name?", "Ada"]);
    expect(ended.artifacts).toMatchObject([{ parts: [{ text: "Hello, Ada." }] }]);
    expect([stateOf(ended), ended.metadata?.["anet.receipt_verified"]]).toEqual(["completed", "unknown"]);
    expect(stock.methods.filter((method) => method === sendMethod)).toHaveLength(2);
    expect(JSON.stringify(await node.sql(requester.aid, "SELECT * FROM peers"))).not.toContain(TOKEN);
    await stock.stop();
  });

  test("may answer with a bare message, takes a cancel, and is not sent a task while it is down", async () => {
    const stock = await startStockServer(version);
    expect(textsOf(await requester.run("task.delegate", { to: stock.url, text: "ping" }))).toEqual([
      "ping",
      "pong",
    ]);

    const { id } = await requester.run("task.delegate", { to: stock.url, text: "Greet me." });
    await requester.run("task.wait", { id });
    const canceled = await requester.run("task.cancel", { id });
    expect([stateOf(canceled), canceled.metadata?.["anet.effect_status"]]).toEqual(["canceled", undefined]);

    await requester.run("peers.set", { aid: stock.url, list: "allow" });
    await stock.stop();
    const unsent = await requester.run("task.delegate", {
      to: stock.url,
      text: "Hello?",
      deliver_within_ms: 50,
    });
    expect(unsent.metadata?.["anet.delivery"]).toBe("undeliverable");
  });
});

test("a stock server that drops the connection is never sent the message again", async () => {
  const flaky = await startService(({ path }, response) => {
    const supportedInterfaces = [
      { url: `${flaky.url}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" },
    ];
    return path === "/rpc"
      ? response.destroy()
      : response.end(JSON.stringify({ name: "flaky", supportedInterfaces }));
  });
  const ended = await requester.run("task.delegate", { to: flaky.url, text: "Once only." });
  expect(ended.metadata?.["anet.effect_status"]).toBe("UNVERIFIED");
  expect(flaky.received.filter(({ path }) => path === "/rpc")).toHaveLength(1);
  await flaky.stop();
});

describe("a node harms only the one task when its answer", () => {
  const call = () =>
    requester.run("task.delegate", { to: relay.to(provider), capability: "echo", args: { pay: 1 } });
  const answering =
    (body: string): Meddle =>
    ({ response }) =>
      response.end(body);
  const changing =
    (from: RegExp, to: string): Meddle =>
    async ({ forward, response }) =>
      response.end((await forward()).replace(from, to));
  function* forever() {
    for (;;) yield " ".repeat(MIB);
  }

  afterEach(async () => expect((await call()).metadata?.["anet.receipt_verified"]).toBe("verified"));

  test.each<[string, Meddle]>([
    ["is oversized", ({ response }) => response.end(" ".repeat(18 * MIB))],
    ["never ends", ({ response }) => Readable.from(forever()).pipe(response)],
    ["is not JSON", answering("<html>")],
    ["nests without end", answering("[".repeat(100_000))],
    ["is no task", answering('{"jsonrpc":"2.0","id":1,"result":{"task":{"id":7}}}')],
    ["is a redirect", ({ response }) => response.writeHead(307, { location: service.url }).end()],
    ["is another task", changing(/ix_[0-9a-f]{32}/g, `ix_${"0".repeat(32)}`)],
  ])("%s", async (_, meddle) => {
    void relay.next("SendMessage", meddle);
    expect((await call()).metadata).toMatchObject({
      "anet.effect_status": "UNVERIFIED",
      "anet.reason": "bad_answer",
    });
  });

  test.each<[string, Meddle]>([
    ["has a changed result", changing(/pay\\":1/, 'pay\\":9')],
    ["has a bad signature", changing(/("anet.receipt":"[\w-]+\.[\w-]+\.)[\w-]{8}/, "$1AAAAAAAA")],
    ["has no receipt", changing(/anet.receipt/, "anet.nothing")],
    ["has a receipt that is no receipt", changing(/("anet.receipt":")[^"]+/, "$1e30.e30.e30")],
  ])("%s", async (_, meddle) => {
    void relay.next("SendMessage", meddle);
    const { id, metadata } = await call();
    expect(metadata?.["anet.receipt_verified"]).toBe("unverified");
    const { records } = await requester.run("audit.list", { type: "anet.result.accepted", limit: 1 });
    expect(records[0]?.data).toMatchObject({ task: id });
    expect(records[0]?.data).not.toHaveProperty("witnessed");
  });

  test("has a sound receipt of another task", async () => {
    const earlier = (await call()).metadata?.["anet.receipt"];
    void relay.next("SendMessage", changing(/("anet.receipt":")[^"]+/, `$1${earlier}`));
    expect((await call()).metadata?.["anet.receipt_verified"]).toBe("unverified");
  });
});

test("several large answers at once all arrive", async () => {
  const padding: Meddle = async ({ forward, response }) =>
    response.end((await forward()) + " ".repeat(3 * MIB));
  relay.meddle = padding;
  const roomy = await node.identity("roomy", serving("echo", service.url, { limits: GENEROUS }));
  const calls = [1, 2, 3, 4].map(() =>
    requester.run("task.delegate", { to: relay.to(roomy), capability: "echo" }),
  );
  const tasks = await Promise.all(calls).finally(() => Object.assign(relay, { meddle: pass }));
  expect(tasks.map(({ metadata }) => metadata?.["anet.receipt_verified"])).toEqual(Array(4).fill("verified"));
});

test("a requester can end a task whose provider ignores its cancel", async () => {
  const deaf = await node.identity("deaf", { inbound: { policy: "open" } });
  const { id } = await requester.run("task.delegate", { to: relay.to(deaf), text: "Hello." });
  const result = await deaf.run("task.get", { id });
  void relay.next("CancelTask", ({ response }) =>
    response.end(JSON.stringify({ jsonrpc: "2.0", id: 1, result })),
  );
  expect(stateOf(await requester.run("task.cancel", { id }))).toBe("submitted");

  const ended = await requester.run("task.cancel", { id, force: true });
  expect([stateOf(ended), ended.metadata?.["anet.effect_status"]]).toEqual(["canceled", "UNVERIFIED"]);
  await deaf.run("task.message", { id, text: "Done.", state: "completed" });
  await expectNoJobs(node, deaf.aid);
  expect(await requester.run("task.get", { id })).toEqual(ended);
});

test("only a task's own provider is heard about it, and not once it is denied", async () => {
  const noisy = await node.identity("noisy", { inbound: { policy: "open" } });
  const { id } = await requester.run("task.delegate", { to: noisy.aid, text: "Hello." });
  const notify = ({ keys, signingKey }: TestIdentity) => {
    const proof = signedAs({
      role: "peer",
      history: verifyKeyHistory(keys),
      signer: createSigner(signingKey),
    });
    return identityClient(node.origin, requester.aid, proof).run("a2a.changed", { taskId: id });
  };
  await notify(noisy);
  await expect(notify(provider)).rejects.toMatchObject({ code: "task_not_found" });
  await requester.run("peers.set", { aid: noisy.aid, list: "deny" });
  await expect(notify(noisy)).rejects.toMatchObject({ code: "task_not_found" });
  await requester.run("task.cancel", { id });
});

test("someone else's card gets its host no task: a true copy leads to its owner, a changed one nowhere", async () => {
  const { card } = await provider.run("identity.card", {});
  const impostor = await startService(({ path }, response) =>
    response.end(
      JSON.stringify(card).replaceAll(node.origin, path.startsWith("/changed") ? impostor.url : node.origin),
    ),
  );
  const callAt = (path: string) =>
    requester.run("task.delegate", { to: impostor.url + path, capability: "echo" });
  await expect(callAt("/changed")).rejects.toMatchObject({ code: "not_verified" });
  expect((await callAt("/copy")).metadata).toMatchObject({
    "anet.peer_aid": provider.aid,
    "anet.receipt_verified": "verified",
  });
  expect(impostor.received.map(({ body }) => body)).toEqual(["", ""]);
  await impostor.stop();
});
