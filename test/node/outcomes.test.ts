import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test, vi } from "vitest";
import { Agent, bearer, observedState, rotateKeys, stateOf, verifyTask } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import { GENEROUS, peerOf, verdictOf } from "../support/calls.ts";
import { authority } from "../support/certificates.ts";
import { PATIENTLY } from "../support/patience.ts";
import { type Respond, serving, startService } from "../support/service.ts";

const dir = mkdtempSync(join(tmpdir(), "postern-tls-"));
const trusted = authority(dir, "trusted");
// Miniflare reads this as it loads.
vi.stubEnv("NODE_EXTRA_CA_CERTS", trusted.path);
const { TestNode } = await import("../support/node.ts");

/** The arguments tell the service how to behave. */
const obey: Respond = ({ body }, response) => {
  const { status = 200, headers, reply = "{}", times = 1, encoding = "utf8", fault } = JSON.parse(body);
  if (fault === "silence") return;
  if (fault === "hang up") return response.destroy();
  response.writeHead(status, headers);
  if (fault === "break off") return response.write("{", () => response.destroy());
  return fault === "stall" ? response.write("{") : response.end(reply.repeat(times), encoding);
};

const overHttps = async (certificate: { key: Buffer; cert: Buffer }) => {
  const started = await startService(obey, createServer(certificate));
  return { ...started, url: started.url.replace("http:", "https:") };
};

const node = await TestNode.start();
const service = await overHttps(trusted.issue("IP:127.0.0.1"));
const impostors = {
  untrusted: await overHttps(authority(dir, "unknown").issue("IP:127.0.0.1")),
  misnamed: await overHttps(trusted.issue("DNS:other.example")),
};
const TOKEN = "a-service-token-of-some-length";
const capabilities = [
  { id: "obey", url: service.url },
  { id: "hasty", url: service.url, timeout_ms: 300 },
  { id: "idempotent", url: service.url, idempotent: true },
  ...Object.entries(impostors).map(([id, { url }]) => ({ id, url })),
];
const provider = await node.identity("provider");
await provider.run("config.apply", {
  config: {
    inbound: { public_capabilities: capabilities.map(({ id }) => ({ id, ...GENEROUS })) },
    modules: { service: { token_file: "token", capabilities } },
  },
  tokens: { token: TOKEN },
});
const peer = peerOf(provider.url);

const requestsFor = ({ id }: { id: string }) =>
  service.received.filter(({ headers }) => headers["x-anet-call"] === id);

afterAll(async () => {
  await Promise.all([node, service, ...Object.values(impostors)].map((running) => running.stop()));
  rmSync(dir, { recursive: true });
});

describe("the outcome table, over HTTPS with a private CA", () => {
  const each = (statuses: number[], ...outcome: [string, string, string?]) =>
    statuses.map((status) => [{ status }, ...outcome] as const);

  test.for([
    ...each([200, 201], "OK", "completed"),
    ...each([429], "UNAVAILABLE", "rejected", "busy"),
    ...each([503, 521, 523, 525, 526, 530], "UNAVAILABLE", "rejected", "unavailable"),
    ...each([404], "FAILED", "failed", "http_404"),
    [{ status: 400, reply: '{"error":"no_such_city"}' }, "FAILED", "failed", "no_such_city"],
    [{ status: 422, reply: '{"error":{"code":"too_cold"}}' }, "FAILED", "failed", "too_cold"],
    [{ status: 400, reply: '{"error":"at db.js:1, password x"}' }, "FAILED", "failed", "http_400"],
    [{ status: 403, fault: "break off" }, "FAILED", "failed", "http_403"],
    ...each([504, 522, 524], "UNVERIFIED", "failed", "timeout"),
    ...each([502], "UNVERIFIED", "failed", "connection_lost"),
    ...each([500, 520], "UNVERIFIED", "failed", "backend_failed"),
    [{ fault: "hang up" }, "UNVERIFIED", "failed", "connection_lost"],
    [{ fault: "break off" }, "UNVERIFIED", "failed", "connection_lost"],
    [{ reply: "x", times: MIB + 1 }, "UNVERIFIED", "failed", "result_too_large"],
    [{ status: 307, headers: { location: "/elsewhere" } }, "UNVERIFIED", "failed", "backend_failed"],
    [{ status: 302, headers: { location: "/elsewhere" } }, "UNVERIFIED", "failed", "backend_failed"],
  ] as const)("%j is %s, %s, after one request", async ([args, effect, state, reason]) => {
    const task = await peer.call("obey", args);
    const { claims } = verifyTask(task);
    expect([claims.effect_status, claims.state, claims.reason]).toEqual([effect, state, reason]);
    expect(requestsFor(task)).toHaveLength(1);
    expect(observedState(task)).toBe(effect === "OK" ? "{}" : undefined);
  });

  test.each(["silence", "stall"])("a service's %s is UNVERIFIED, timeout", async (fault) => {
    const { metadata } = await peer.call("hasty", { fault });
    expect(metadata).toMatchObject({ "anet.effect_status": "UNVERIFIED", "anet.reason": "timeout" });
  });

  test.each(Object.entries(impostors))("a certificate that is %s is UNAVAILABLE", async (id, impostor) => {
    const { metadata } = await peer.call(id, {});
    expect(metadata).toMatchObject({ "anet.effect_status": "UNAVAILABLE", "anet.reason": "unavailable" });
    expect(impostor.received).toEqual([]);
  });

  test("a service's Retry-After reaches the caller", async () => {
    const { metadata } = await peer.call("obey", { status: 429, headers: { "retry-after": "7" } });
    expect(metadata?.["anet.retry_after_ms"]).toBe(7000);
  });

  test("an idempotent call is tried three times under one id, and stays unknown", async () => {
    const sent = await peer.call("idempotent", { status: 500 });
    await expect.poll(async () => verdictOf(await peer.getTask(sent.id)), PATIENTLY).toBe("backend_failed");
    expect(requestsFor(sent)).toHaveLength(3);
  });

  test("a retry that waits is dropped once its capability is no longer idempotent", async () => {
    const declared = (idempotent: boolean) => serving("work", service.url, { capability: { idempotent } });
    const host = await node.identity("host", declared(true));
    const sql = (query: string) => node.sql(host.aid, query);
    await sql(
      "CREATE TRIGGER put_off AFTER INSERT ON jobs BEGIN UPDATE jobs SET due_at = due_at * 2 WHERE kind = 'retry'; END",
    );
    const caller = peerOf(host.url);
    const parts = [{ data: { skill: "work", args: { status: 500 } } }];
    const sent = await caller.send({ messageId: "1", role: "ROLE_USER", parts }, { returnImmediately: true });
    await expect.poll(() => sql("SELECT id FROM jobs WHERE kind = 'retry'"), PATIENTLY).toHaveLength(1);
    await host.run("config.apply", { config: declared(false) });
    await sql("DROP TRIGGER put_off");
    await sql("UPDATE jobs SET due_at = 1 WHERE kind = 'retry'");
    // Its news rings the alarm.
    await rotateKeys(host, host.ownerKey);
    await expect.poll(async () => stateOf(await caller.getTask(sent.id)), PATIENTLY).toBe("failed");
    expect(requestsFor(sent)).toHaveLength(1);
  });
});

describe("the reply", () => {
  test.each([
    ["spacing and large numbers", ' { "n" : 12345678901234567890 }\r\n', 1],
    ["a byte-order mark", "\uFEFFé😀", 1],
    ["nothing", "", 1],
    ["1 MiB of control characters", "\u0001", MIB],
  ])("keeps %s verbatim, also when read again", async (_name, reply, times) => {
    const task = await peer.call("obey", { reply, times });
    expect(observedState(task) === reply.repeat(times)).toBe(true);
    expect(observedState(await peer.getTask(task.id)) === reply.repeat(times)).toBe(true);
  });

  test("that is not UTF-8 also comes back as bytes", async () => {
    const { artifacts } = await peer.call("obey", { reply: "é", encoding: "latin1" });
    expect(artifacts?.[0]?.parts).toEqual([{ data: { observed_state: "\uFFFD" } }, { raw: "6Q==" }]);
  });

  test("of 1 MiB of control characters reaches another identity with its receipt checked", async () => {
    const requester = await node.identity("requester");
    const args = { reply: "\u0001", times: MIB };
    const task = await requester.run("task.delegate", { to: provider.aid, capability: "obey", args });
    expect(task.metadata?.["anet.receipt_verified"]).toBe("verified");
    expect(observedState(task)).toHaveLength(MIB);
  });
});

describe("the request to the service", () => {
  test("holds the arguments alone, the token and the caller, and no header of the caller's", async () => {
    const extra = { cookie: "from=caller", "x-anet-caller": "from-caller", "user-agent": "from-caller" };
    const task = await new Agent(provider.url, (request) => ({
      ...extra,
      ...peer.credentials(request),
    })).call("obey", { city: "Zürich" });
    const [request] = requestsFor(task);
    expect(request?.body).toBe('{"city":"Zürich"}');
    expect(request?.headers).toMatchObject({
      authorization: `Bearer ${TOKEN}`,
      "content-type": "application/json",
      "x-anet-caller": peer.aid,
      "x-anet-capability": "obey",
    });
    expect(JSON.stringify(request?.headers)).not.toMatch(/from.caller|x-postern/);
  });

  test("names every caller but the operator", async () => {
    const own = { to: provider.aid, capability: "obey", args: {} };
    const guest = await provider.run("guests.add", { name: "ada" });
    const agent = await provider.run("token.new", {});
    const tasks = [
      await new Agent(provider.url).call("obey", {}),
      await new Agent(provider.url, bearer(guest.token)).call("obey", {}),
      await new Agent(provider.url, bearer(agent.token)).call("obey", {}),
      await provider.run("task.delegate", own),
    ];
    expect(tasks.map(stateOf)).toEqual(Array(4).fill("completed"));
    expect(tasks.map((task) => requestsFor(task).map(({ headers }) => headers["x-anet-caller"]))).toEqual([
      ["anonymous"],
      ["guest:ada"],
      [provider.aid],
      [undefined],
    ]);
  });

  test("is not repeated for a repeated message, whose id fits no other content", async () => {
    const [first, again] = await Promise.all([1, 2].map(() => peer.call("obey", { n: 1 }, "once")));
    expect(again).toEqual(first);
    await expect(peer.call("obey", { n: 2 }, "once")).rejects.toMatchObject({ code: "message_id_reused" });
    expect(requestsFor({ id: String(first?.id) })).toHaveLength(1);
  });
});
