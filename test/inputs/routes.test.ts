// Every way in but the API's operations, each from a request that works.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Schema } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { asAdmin, barePeer, bearer, newPrivateKey } from "../../src/client/index.ts";
import { tools } from "../../src/mcp/tools/index.ts";
import { jsonSchemaOf } from "../../src/operations/openapi.ts";
import { API_BASE } from "../../src/protocol/anp/formats.ts";
import { authorshipText, payloadHash, signAnpRequest } from "../../src/protocol/anp/signing.ts";
import { signAuthorization } from "../../src/protocol/authorization.ts";
import { randomId, randomSecret } from "../../src/protocol/crypto.ts";
import { isObject } from "../../src/protocol/json.ts";
import { answerToQuote, quoteOf } from "../../src/protocol/x402.ts";
import { ENVELOPE, newAddress, offerAt, registrationOf, SANDBOX, saying } from "../anp/support.ts";
import { custodianOf } from "../backup/support.ts";
import { consoleOf } from "../console/session.ts";
import { GENEROUS } from "../support/calls.ts";
import { PATIENTLY } from "../support/patience.ts";
import { type Probe, startBed } from "./bed.ts";
import { fromSchema } from "./from-schema.ts";
import { jsonText, mutated, mutatedJson, mutatedText, mutation, ODD_TEXTS, runs } from "./mutations.ts";

/** By task. Whatever else the node calls answers 202. */
const callbackTokens = new Map<unknown, string>();
const { node, seller, buyer, vendor, ids, secrets, likely, probe, stop } = await startBed(
  ({ headers }, response) => {
    callbackTokens.set(headers["x-anet-call"], String(headers["x-anet-callback-token"]));
    response.writeHead(202).end();
  },
);
afterAll(stop);

const peer = barePeer(newPrivateKey());
const { credentials } = peer;
await seller.run("peers.set", { aid: peer.aid, list: "allow" });
const config = await seller.run("config.show", {});
const offered = [...config.modules.service.capabilities, { id: "later", url: "https://later.example/" }];
await seller.run("config.apply", {
  config: {
    inbound: { ...config.inbound, public_capabilities: offered.map(({ id }) => ({ id, ...GENEROUS })) },
    modules: { service: { ...config.modules.service, capabilities: offered } },
  },
});
const base = `/agents/${seller.aid}/`;

/** Some must be taken and some refused, or the generator has drifted from the format. */
async function survives(requests: fc.Arbitrary<Probe | (() => Promise<Probe>)>, count: number) {
  const taken = new Set<boolean>();
  await fc.assert(
    fc.asyncProperty(requests, async (request) => {
      const { status, text } = await probe(typeof request === "function" ? await request() : request);
      taken.add(status < 400 && !/"error":\{|"isError":true/.test(text));
    }),
    { ...runs(count), endOnFailure: true },
  );
  expect(taken).toEqual(new Set([true, false]));
}

const rpc = (method: string, params: unknown) => ({ jsonrpc: "2.0", id: 1, method, params });
const sending = (parts: unknown[], metadata?: object) => ({
  message: { messageId: "FRESH", role: "ROLE_USER", parts, metadata },
  configuration: { historyLength: 1 },
});

/** A text task that nobody answers would hold a blocking send for its whole wait, which is no hang. */
function unblocked(body: string): string {
  const atOnce = (_key: string, value: unknown) =>
    isObject(value) && value.message
      ? {
          ...value,
          configuration: { ...Object(value.configuration), returnImmediately: true, blocking: false },
        }
      : value;
  try {
    return jsonText(JSON.parse(body, atOnce));
  } catch {
    return body;
  }
}

function toSeller(body: string, path = base): Probe {
  return { path, body: unblocked(body).replace("FRESH", randomId()), credentials };
}

async function start(...parts: unknown[]) {
  return JSON.parse((await probe(toSeller(jsonText(rpc("SendMessage", sending(parts)))))).text).result.task;
}
const { id } = await start({ text: "Hello" });

const call = { data: { skill: "free", args: { a: 1 } } };
const webhook = { url: "https://far.example/hook", token: "t", authentication: { scheme: "Bearer" } };
const SENDS = [
  sending([call]),
  sending([call, { url: ids.file, filename: "a.txt", metadata: { "anet.size": 28 } }, { raw: "AA==" }]),
  sending([{ data: {} }], { "anet.skill": "free", "anet.job": ids.job, "anet.seat": 1 }),
  sending([{ text: "Hi" }], { "anet.post": { kind: "notification", summary: "Hi", ttl_hours: 1, fee: 1 } }),
  sending([{ text: "Hi" }], { "anet.post": { kind: "session", ttl_seconds: 60, metadata: {} } }),
  { ...sending([call]), configuration: { taskPushNotificationConfig: webhook } },
];
const LIST = { pageSize: 1, pageToken: "1.1", status: 1, statusTimestampAfter: "2027-01-01T00:00:00Z" };

test("JSON-RPC 1.0", () => {
  const requests = [
    ...SENDS.map((params) => rpc("SendMessage", params)),
    rpc("SendStreamingMessage", SENDS[0]),
    rpc("ListTasks", LIST),
    ...["GetTask", "SubscribeToTask"].map((method) => rpc(method, { id, historyLength: "1" })),
    rpc("CancelTask", { id: ids.free }),
    rpc("GetExtendedAgentCard", {}),
    rpc("CreateTaskPushNotificationConfig", { ...webhook, taskId: id, id: "one" }),
    ...["Get", "Delete"].map((verb) => rpc(`${verb}TaskPushNotificationConfig`, { taskId: id, id: "one" })),
    rpc("ListTaskPushNotificationConfigs", { task_id: id }),
  ];
  return survives(mutatedJson(...requests).map(toSeller), 200);
});

test("JSON-RPC 0.3", () => {
  const parts = [
    { kind: "data", ...call },
    { kind: "file", file: { bytes: "AA==", name: "a", mimeType: "text/plain" } },
    { kind: "text", text: "Hi" },
  ];
  const config = { ...webhook, id: "one", authentication: { schemes: ["Bearer"] } };
  const send = {
    message: { kind: "message", messageId: "FRESH", role: "user", parts, metadata: {} },
    configuration: { historyLength: 1, pushNotificationConfig: config },
  };
  const requests = [
    ...["send", "send", "stream"].map((verb) => rpc(`message/${verb}`, send)),
    ...["get", "resubscribe"].map((verb) => rpc(`tasks/${verb}`, { id, historyLength: 1 })),
    rpc("tasks/cancel", { id: ids.free }),
    rpc("tasks/pushNotificationConfig/set", { taskId: id, pushNotificationConfig: config }),
    ...["get", "list", "delete"].map((verb) =>
      rpc(`tasks/pushNotificationConfig/${verb}`, { id, pushNotificationConfigId: "one" }),
    ),
    rpc("agent/getAuthenticatedExtendedCard", {}),
  ];
  return survives(mutatedJson(...requests).map(toSeller), 150);
});

test("the bodies of HTTP+JSON", () => {
  const to = (path: string) => (body: string) => toSeller(body, `${base}rest/${path}`);
  return survives(
    fc.oneof(
      mutatedJson(...SENDS).map(to("message:send")),
      mutatedJson(...SENDS).map(to("message:stream")),
      mutatedJson(webhook).map(to(`tasks/${id}/pushNotificationConfigs`)),
    ),
    60,
  );
});

test("an answer to a quote", () => {
  const paying = (mutate: (valid: unknown) => unknown) => async () => {
    const quoted = await start({ data: { skill: "paid" } });
    const terms = quoteOf(quoted);
    const message = answerToQuote(quoted.id, terms && signAuthorization(peer.payer, terms));
    return toSeller(jsonText(rpc("SendMessage", { message: mutate(message) })));
  };
  return survives(mutation.map(paying), 40);
});

test("a service's callback", () => {
  const reporting = (body: string) => async (): Promise<Probe> => {
    const task = await start({ data: { skill: "later" } });
    const token = await vi.waitUntil(() => callbackTokens.get(task.id), PATIENTLY);
    return { path: `${base}calls/${task.id}`, body, credentials: bearer(token) };
  };
  const reports = [
    { status: "OK", result: { a: [1] } },
    { status: "FAILED", error: "no", text: "Sorry" },
  ];
  return survives(mutatedJson(...reports).map(reporting), 30);
});

const HEADERS = [
  ...["a2a-version", "a2a-extensions", "accept", "accept-encoding", "authorization", "cf-connecting-ip"],
  ...["content-encoding", "content-type", "cookie", "if-none-match", "origin", "range", "x-anp-agent"],
  ...["role", "agent", "timestamp", "nonce", "keys", "signature"].map((name) => `x-postern-${name}`),
];
const QUERY = [
  ...["q", "text", "skill", "tag", "status", "cursor", "url", "A2A-Version", "__proto__", "to_string"],
  ...["id", "role", "state", "seq", "session", "after", "before", "from", "period", "done", "type", "peer"],
  ...["since", "capability", "historyLength", "includeArtifacts", ...Object.keys(LIST)],
];
const odd = fc.constantFrom(...ODD_TEXTS.filter((text) => text.length < 1000), ...Object.values(ids));
const fieldsAmong = (names: string[]) => fc.dictionary(fc.constantFrom(...names), odd, { maxKeys: 2 });
const oddHeaders = fieldsAmong(HEADERS).map((headers) =>
  Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, text.replace(/[^ -~]/g, "\xff")])),
);

function withQuery(path: string, fields: Record<string, string>): string {
  const url = new URL(node.origin + path);
  for (const [name, value] of Object.entries(fields)) url.searchParams.set(name, value);
  return url.pathname + url.search;
}

test("paths, methods, queries and headers", () => {
  const file = new URL(ids.file).pathname;
  const own = ["", "keys", ".well-known/agent-card.json", "listen", "push", `calls/${id}`];
  const rest = ["", `/${id}`, `/${id}:subscribe`, `/${id}/pushNotificationConfigs/one`];
  const paths = [
    ...["/", "/healthz", "/agent", "/verify", "/reference", "/reference/task.get", "/assets/page.js", "/mcp"],
    ...["/.well-known/agent-card.json", "/.well-known/anp.json", `${API_BASE}/sessions/${ids.session}/log`],
    ...["/console/enter", "/api/v1/directory.find", file, file.replace("files", "uploads")],
    ...[...own, ...rest.map((path) => `rest/tasks${path}`), "rest/extendedAgentCard"].map(
      (end) => base + end,
    ),
  ].map((path) => path.slice(1));
  const requests = fc.record({
    method: fc.constantFrom("GET", "GET", "GET", "POST", "PUT", "DELETE", "OPTIONS"),
    path: fc
      .tuple(fc.oneof(fc.constantFrom(...paths), mutatedText(...paths)), fieldsAmong(QUERY))
      .map(([path, query]) => withQuery(`/${path}`, query)),
    headers: oddHeaders,
    body: mutatedJson({ statusUpdate: { taskId: id } }, { status: "OK", result: 1 }),
    credentials: fc.constantFrom(undefined, credentials, bearer(secrets.guest)),
  });
  return survives(requests, 300);
});

test("ANP, from a vendor who signs whatever it sends", async () => {
  const { signer, id: agent } = vendor.agent;
  const to =
    (path: string) =>
    (body: string): Probe => ({
      path: `${API_BASE}/${path}`,
      body,
      headers: newAddress(),
      credentials: (request) => signAnpRequest(agent, signer, request),
    });
  function signed(move: unknown): string {
    const { kind, payload } = Object(move);
    const canBeHashed = !/1e999|\\ud800/.test(jsonText(move)) && typeof kind === "string";
    const signature = canBeHashed ? signer.sign(authorshipText(kind, payloadHash(payload))) : "";
    return jsonText({ ...Object(move), signature });
  }
  const offer = { ...offerAt(100), total_annual: 5, conditions: ["Net 30"] };
  const moves = mutated(
    saying("Hi"),
    { kind: "offer", payload: offer },
    { kind: "envelope", payload: ENVELOPE },
  );
  const sessions = [ids.session, await vendor.openSandbox()];
  await survives(
    fc.oneof(
      mutatedJson(registrationOf(randomSecret())).map(to("register")),
      mutatedJson(SANDBOX, { ...SANDBOX, target: { org_handle: secrets.org_handle } }).map(to("sessions")),
      ...sessions.map((session) => moves.map(signed).map(to(`sessions/${session}/events`))),
    ),
    120,
  );
});

test("a backup's page", async () => {
  const { proof, run } = custodianOf(node);
  const read = await run("backup.read", { proof, object: { kind: "job", name: ids.job } });
  const { page = "", version } = read.read ?? {};
  const rows = JSON.parse(String(inflateRawSync(Buffer.from(page, "base64"))));
  const load = { proof, object: { kind: "job", name: `job_${randomId()}` }, backup: "1", version, index: 0 };
  const requests = mutatedJson(rows).map((text) => ({
    path: "/api/v1/restore.load",
    body: jsonText({ ...load, page: deflateRawSync(text).toString("base64") }),
    credentials: asAdmin(node.adminKey),
  }));
  await survives(requests, 60);
});

test("every MCP tool", () => {
  const calls = Object.entries(tools).map(([name, { input }]) => {
    const schema = jsonSchemaOf(input, "input") as Schema;
    const waits = Object.keys(schema.properties ?? {}).filter((key) => /wait|timeout/.test(key));
    const unwaited = Object.fromEntries(waits.map((key) => [key, 0]));
    return fc
      .tuple(fromSchema(schema, likely), fc.option(mutation, { freq: 2 }))
      .map(([given, mutate]) => ({ ...Object(mutate ? mutate(given) : given), ...unwaited }))
      .map((given) => jsonText(rpc("tools/call", { name, arguments: given })));
  });
  const opening = {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "a", version: "1" },
  };
  const bodies = fc.oneof(...calls, { weight: 5, arbitrary: mutatedJson(rpc("initialize", opening)) });
  const headers = { accept: "application/json, text/event-stream" };
  return survives(
    bodies.map((body) => ({ path: "/mcp", body, headers, credentials: bearer(secrets.agent) })),
    150,
  );
});

test.each([
  ["seller", seller],
  ["buyer", buyer],
])("every link and form of the %s's console", async (_name, identity) => {
  const { cookie, get, fieldsOn } = await consoleOf(identity);
  const shapeOf = (link: string) => link.replace(/=[^&]*/g, "");
  const links = new Map([["/console", "/console"]]);
  for (const link of links.values()) {
    const page = await (await get(link)).text();
    for (const [, found = ""] of page.matchAll(/(?:href|action)="(\/console(?!\/leave)[^"#]*)/g))
      if (!links.has(shapeOf(found))) links.set(shapeOf(found), found.replaceAll("&amp;", "&"));
  }
  const { token = "" } = await fieldsOn("/console");
  const requests = [...links.values()].map((link) =>
    fc.record({
      method: fc.constantFrom("GET", "GET", "GET", "POST"),
      path: fc
        .oneof(fieldsAmong(QUERY), fieldsAmong(["id", ...new URL(node.origin + link).searchParams.keys()]))
        .map((query) => withQuery(link, query)),
      body: fieldsAmong(["text", "state", "message_id", "seal"]).map((form) =>
        String(new URLSearchParams({ ...form, token })),
      ),
      headers: fc.constant({ cookie, origin: node.origin }),
    }),
  );
  await survives(fc.oneof(...requests), 80);
});
