import { type AgentCard, verifyAgentCardSignature } from "@a2a-js/sdk";
import { DefaultAgentCardResolver } from "@a2a-js/sdk/client";
import canonicalize from "canonicalize";
import { base64url, flattenedVerify, type JWK } from "jose";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { agentCard, verifyCard } from "../../src/protocol/card.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { serving } from "../support/service.ts";
import { bearing, rawRpc } from "../support/stock-client.ts";

const PUBLIC_ORIGIN = "https://agents.example.org";
const V1 = { "A2A-Version": "1.0" };

let node: TestNode;
let agent: TestIdentity;
let key: JWK;

const fetchCard = (headers = {}, { url } = agent) => fetch(`${url}.well-known/agent-card.json`, { headers });
const cardText = async (headers = {}, of = agent) => (await fetchCard(headers, of)).text();

beforeAll(async () => {
  node = await TestNode.start({ POSTERN_PUBLIC_ORIGIN: PUBLIC_ORIGIN });
  agent = await node.identity("agent");
  [key] = ((await (await fetch(`${agent.url}keys`)).json()) as { keys: [JWK] }).keys;
  // The official verifier prints each signature that it tries in vain.
  vi.spyOn(console, "debug").mockImplementation(() => {});
});

afterAll(async () => {
  await node.stop();
  expect(node.logs).toEqual([]);
});

/** As the specification's section 8.4.3 has it, over the JSON as it came. */
function verifyAsReceived(text: string) {
  const { signatures, ...card } = JSON.parse(text) as AgentCard;
  const payload = base64url.encode(canonicalize(card) ?? "");
  return Promise.any(signatures.map((signature) => flattenedVerify({ ...signature, payload }, key)));
}

const verifiers = {
  "the official verifier": (text: string) => verifyAgentCardSignature(async () => key)(JSON.parse(text)),
  "a plain JWS library": verifyAsReceived,
};

test.each(Object.entries(verifiers))(
  "under %s, a card with security schemes holds, and fails once altered",
  async (_, verify) => {
    for (const text of [await cardText(V1), await cardText()]) {
      expect(JSON.parse(text).securitySchemes.guest.httpAuthSecurityScheme.scheme).toBe("Bearer");
      await verify(text);
      await expect(verify(text.replace('"Bearer"', '"Basic"'))).rejects.toThrow();
      await expect(verify(text.replace('/rest"', '/other"'))).rejects.toThrow();
    }
  },
);

test("the signature holds for the card as the official client has parsed it", async () => {
  const verify = verifyAgentCardSignature(async () => key);
  const card = await new DefaultAgentCardResolver().resolve(agent.url);
  await verify(card);
  await expect(verify({ ...card, name: "another" })).rejects.toThrow();
});

test("the node's own verifier ties the card to its AID", async () => {
  const card = agentCard.parse(JSON.parse(await cardText(V1)));
  expect(verifyCard(card)?.aid).toBe(agent.aid);
  expect(() => verifyCard({ ...card, name: "another" })).toThrow(/not signed/);
});

test("every URL in every card has the public origin, though it was fetched over loopback", async () => {
  const { token } = await agent.run("guests.add", { name: "ada" });
  const extended = ["GetExtendedAgentCard", "agent/getAuthenticatedExtendedCard"].map(async (method) =>
    JSON.stringify((await rawRpc(agent.url, method, {}, bearing(token))).result),
  );
  for (const text of await Promise.all([cardText(V1), cardText(), ...extended])) {
    const headers = (JSON.parse(text) as AgentCard).signatures.map((entry) =>
      Buffer.from(entry.protected, "base64url"),
    );
    const urls = `${text}${headers}`.match(/https?:\/\/[^"]+/g) ?? [];
    const own = urls.filter((url) => !url.startsWith("https://github.com/"));
    expect(new Set(own.map((url) => new URL(url).origin))).toEqual(new Set([PUBLIC_ORIGIN]));
  }
});

test("a card requires the guest token only where nothing can be had without one", async () => {
  const required = { securityRequirements: [{ schemes: { guest: {} } }], security: [{ guest: ["listed"] }] };
  expect(JSON.parse(await cardText())).toMatchObject(required);
  const shop = await node.identity("shop", serving("echo", "https://service.example.org/"));
  expect(await cardText({}, shop)).not.toMatch(/"security(Requirements)?"/);
});

test("a card can be cached until its identity changes, and read by a page of any origin", async () => {
  const { headers } = await fetchCard(V1);
  expect(headers.get("cache-control")).toMatch(/max-age/);
  expect(headers.get("vary")).toMatch(/A2A-Version/);
  expect(Date.parse(headers.get("last-modified") ?? "")).not.toBeNaN();
  expect(headers.get("access-control-allow-origin")).toBe("*");
  const cached = { ...V1, "If-None-Match": headers.get("etag") ?? "" };
  expect((await fetchCard(cached)).status).toBe(304);
  await agent.run("profile.set", { description: "Changed" });
  expect((await fetchCard(cached)).status).toBe(200);

  const preflight = await fetch(`${agent.url}.well-known/agent-card.json`, { method: "OPTIONS" });
  expect(preflight.headers.get("access-control-allow-headers")).toBe("A2A-Version");
});
