import { afterAll, describe, expect, test } from "vitest";
import { observedState, verifyTask } from "../../src/client/index.ts";
import { MIB } from "../../src/protocol/bytes.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { peerOf, rowsOf, verdictOf } from "../support/calls.ts";
import { TestNode } from "../support/node.ts";
import { serving, startService } from "../support/service.ts";

const [node, service] = await Promise.all([TestNode.start(), startService()]);
const provider = await node.identity("provider", serving("work", service.url));

afterAll(async () => {
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs.filter((line) => line.includes('"event"'))).toEqual([]);
});

async function changingNothing(work: () => Promise<unknown>) {
  const before = await rowsOf(node, provider.aid);
  await work();
  expect(await rowsOf(node, provider.aid)).toEqual(before);
}

const withParts = (parts: string) => `{"message":{"messageId":"1","role":"ROLE_USER","parts":${parts}}}`;
const withArgs = (args: string) => withParts(`[{"data":{"skill":"work","args":${args}}}]`);
const asRpc = (params: string) => `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":${params}}`;

async function post(url: string, body: RequestInit["body"]) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(url, { method: "POST", headers, body, duplex: "half" });
  return { status: response.status, text: await response.text() };
}

describe.each([
  ["JSON-RPC", provider.url, asRpc],
  ["the API", `${node.origin}/api/v1/agents/${provider.aid}/a2a.send`, (input: string) => input],
])("%s", (_name, url, wrap) => {
  test.each([
    ["broken JSON", wrap('{"message":'), "Not valid UTF-8 JSON"],
    [
      "bytes that are not UTF-8",
      Buffer.from(wrap(withArgs('{"a":"\xff"}')), "latin1"),
      "Not valid UTF-8 JSON",
    ],
    ["nesting over 64", wrap(withArgs(`{"a":${"[".repeat(65)}${"]".repeat(65)}}`)), "deeper than 64"],
    ["nesting by the 100,000", wrap(`${"[".repeat(100_000)}${"]".repeat(100_000)}`), "deeper than 64"],
    ["a lone surrogate", wrap(withArgs('{"a":"\\ud800"}')), "lone surrogate"],
    ["a number out of range", wrap(withArgs('{"a":1e999}')), "out of range"],
    ["a missing field", wrap("{}"), "message: is required"],
    ["a million wrong parts", wrap(withParts(`[${"1,".repeat(1_000_000)}1]`)), "message.parts"],
    [
      "only the first of a million wrong items",
      wrap(withParts(`[{"text":""}],"extensions":[${"1,".repeat(1_000_000)}1]`)),
      'message.extensions[0]: Invalid input: expected string, received number"',
    ],
    ["arguments that are a list", wrap(withArgs("[]")), "args must be one JSON object"],
  ])("names %s and changes nothing", (_what, body, cause) =>
    changingNothing(async () => expect((await post(url, body)).text).toContain(cause)),
  );

  const padded = (bytes: number) => wrap(withArgs("[]")).padEnd(bytes);

  test.each([
    ["of declared length", (text: string) => text],
    ["in chunks", (text: string) => new Blob([text]).stream()],
  ])("reads 2 MiB and refuses a byte more, %s", (_how, bodyOf) =>
    changingNothing(async () => {
      expect(await post(url, bodyOf(padded(2 * MIB)))).toMatchObject({ status: 200 });
      const refused = await post(url, bodyOf(padded(2 * MIB + 1)));
      expect(refused).toEqual({ status: 413, text: expect.stringContaining("2 MiB") });
    }),
  );

  test("takes a body with a byte-order mark and CRLF", async () => {
    expect((await post(url, `\uFEFF${wrap(withArgs("{}"))}\r\n`)).text).toContain("TASK_STATE_COMPLETED");
  });
});

test("keys such as __proto__ reach the service, and its receipt covers them", async () => {
  const text = '{"__proto__":{"admin":true},"constructor":1,"toJSON":2,"snake_case":null}';
  const peer = peerOf(provider.url);
  const task = await peer.getTask((await peer.call("work", JSON.parse(text))).id);
  expect([verdictOf(task), observedState(task)]).toEqual(["OK", text]);
  const altered = JSON.parse(JSON.stringify(task).replace('{"admin":true}', '{"admin":false}'));
  expect(() => verifyTask(altered)).toThrow("request is not the one");
});

const withSchema = (input_schema: JsonObject) =>
  serving("work", service.url, { capability: { input_schema } });

test.each<[JsonObject, string]>([
  [{ inbound: { polcy: "open" } }, 'inbound.polcy: unknown key; did you mean "policy"?'],
  [
    serving("work", service.url, { limits: { max_inflite: 1 } }),
    "public_capabilities[0].max_inflite: unknown key",
  ],
  [JSON.parse('{"__proto__":{"content_retention":"1d"}}'), "__proto__: unknown key"],
  [serving("work", service.url, { limits: { per_caller_inflight: 17 } }), "cannot exceed max_inflight"],
  [{ modules: {} }, '"work" is not in modules.service.capabilities'],
  [serving("work", service.url, { capability: { token_file: "unsent" } }), "its token was not sent"],
  [withSchema({ type: "text" }), "is not a JSON Schema type"],
  [withSchema({ $ref: "#" }), "lead back to itself"],
  [{ content_retention: "0d" }, "content_retention: must be like"],
])("the config %j is refused by path, and changes nothing", (config, cause) =>
  changingNothing(() => expect(provider.run("config.apply", { config })).rejects.toThrow(cause)),
);

test("a config with a private address is refused, and changes nothing", () =>
  changingNothing(() =>
    expect(provider.run("config.apply", { config: serving("work", "https://10.0.0.1/") })).rejects.toThrow(
      "modules.service.capabilities[0].url: names a private address",
    ),
  ));
