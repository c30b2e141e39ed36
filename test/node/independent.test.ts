// Other people's code checks the node here. The formats are written from docs/formats.md alone.
import { type AgentCard, SendMessageRequest, Task, verifyAgentCardSignature } from "@a2a-js/sdk";
import { ClientFactory } from "@a2a-js/sdk/client";
import { verifyAsync } from "@noble/ed25519";
import { sha256 } from "@noble/hashes/sha2.js";
import canonicalize from "canonicalize";
import { compactVerify, decodeProtectedHeader, importJWK, type JWK } from "jose";
import { afterAll, expect, test, vi } from "vitest";
import { Agent, verifyTask, type Task as WireTask } from "../../src/client/index.ts";
import { peerOf } from "../support/calls.ts";
import { verifiedChain } from "../support/evidence.ts";
import { TestNode } from "../support/node.ts";
import { serving, startService } from "../support/service.ts";

const [node, service] = await Promise.all([TestNode.start(), startService()]);
const provider = await node.identity("provider", serving("work", service.url));
const peer = peerOf(provider.url);

afterAll(() => Promise.all([node.stop(), service.stop()]));

const hash = (...pieces: (string | Uint8Array)[]) =>
  Buffer.from(sha256(Buffer.concat(pieces.map((piece) => Buffer.from(piece)))));
const hex = (text: string) => hash(text).toString("hex");
const decoded = (text: string) => Buffer.from(text, "base64url");
const holds = (signature: Uint8Array, text: string, key: string) =>
  verifyAsync(signature, Buffer.from(text), decoded(key), { zip215: false });

/** RFC 6962, section 2.1. */
function treeHash(lines: string[]): Buffer {
  if (lines.length === 1) return hash("\x00", ...lines);
  const split = 2 ** Math.ceil(Math.log2(lines.length) - 1);
  return hash("\x01", treeHash(lines.slice(0, split)), treeHash(lines.slice(split)));
}

async function signingKeyOf(aid: string, keys: string): Promise<string> {
  const [{ event, signatures }] = JSON.parse(decoded(keys).toString());
  const text = `postern-key-event\n${canonicalize(event)}`;
  expect(`aid_${hex(text)}`).toBe(aid);
  expect(await holds(decoded(signatures[0]), text, event.owner_key)).toBe(true);
  expect(await holds(decoded(signatures[1]), text, event.signing_key)).toBe(true);
  return event.signing_key;
}

// The official verifier prints each signature that it passes over.
vi.spyOn(console, "debug").mockImplementation(() => {});

const verifyCard = verifyAgentCardSignature(async (kid, jku) => {
  const { keys } = (await (await fetch(String(jku))).json()) as { keys: JWK[] };
  return keys.find((key) => key.kid === kid) ?? {};
});

test("the official client, given only the URL, verifies the card and completes a call", async () => {
  const client = await new ClientFactory().createFromUrl(provider.url);
  expect(await client.getAgentCard(undefined, verifyCard)).toMatchObject({ skills: [{ id: "work" }] });
  const parts = [{ data: { skill: "work", args: { n: 1 } } }];
  const sent = await client.sendMessage(
    SendMessageRequest.fromJSON({ message: { messageId: "1", role: "ROLE_USER", parts } }),
  );
  const task = Task.toJSON(sent as Task) as WireTask;
  expect(task.artifacts).toMatchObject([{ parts: [{ data: { observed_state: '{"n":1}' } }] }]);
  expect(verifyTask(task).covered).toEqual(["request", "result"]);
  expect(await client.getTask({ tenant: "", id: task.id })).toEqual(sent);
});

test.each<Record<string, string>>([{ "a2a-version": "1.0" }, {}])(
  "the official verifier accepts the card as served for %j, and no altered one",
  async (headers) => {
    const card = (await (
      await fetch(`${provider.url}.well-known/agent-card.json`, { headers })
    ).json()) as AgentCard;
    await verifyCard(card);
    await expect(verifyCard({ ...card, name: "another" })).rejects.toThrow();
  },
);

test("a receipt holds under jose, and commits to the content and the chain", async () => {
  const task = await peer.call("work", { city: "Zürich" }, "message-1");
  const { "anet.receipt": receipt, "anet.salts": salts } = task.metadata as {
    "anet.receipt": string;
    "anet.salts": { request: string; result: string };
  };
  const x = await signingKeyOf(provider.aid, String(decodeProtectedHeader(receipt).keys));
  const { payload } = await compactVerify(
    receipt,
    await importJWK({ kty: "OKP", crv: "Ed25519", x }, "EdDSA"),
  );
  const { lines } = await verifiedChain(provider);
  expect(JSON.parse(Buffer.from(payload).toString())).toEqual({
    iss: provider.aid,
    sub: peer.aid,
    iat: Math.floor(Date.parse(String(task.status.timestamp)) / 1000),
    task: `ix_${hex(`postern-task\n${peer.aid}\n${provider.aid}\nmessage-1`).slice(0, 32)}`,
    skill: "work",
    state: "completed",
    effect_status: "OK",
    request: hex(`${salts.request}\n${canonicalize({ skill: "work", parts: task.history?.[0]?.parts })}`),
    result: hex(`${salts.result}\n${canonicalize({ artifacts: task.artifacts })}`),
    chain: { size: lines.length, root: treeHash(lines).toString("hex") },
    record: hex(`\x00${lines.at(-1)}`),
  });
});

test("the chain's links, root and checkpoint hold under noble, also after an eviction", async () => {
  await node.evict(provider.aid);
  await peer.call("work", {});
  const { manifest, keys, lines } = await verifiedChain(provider);
  lines.forEach((line, seq) => {
    expect(canonicalize(JSON.parse(line))).toBe(line);
    expect(JSON.parse(line)).toMatchObject({
      seq,
      prev: seq ? hex(`\x00${lines[seq - 1]}`) : "0".repeat(64),
    });
  });
  const origin = `postern/${provider.aid}`;
  const text = `${origin}\n${lines.length}\n${treeHash(lines).toString("base64")}\n`;
  const stamp = Buffer.from(String(manifest.checkpoint.split(" ").at(-1)), "base64");
  const key = await signingKeyOf(provider.aid, keys);
  expect(manifest.checkpoint).toBe(`${text}\n— ${origin} ${stamp.toString("base64")}\n`);
  expect(stamp.subarray(0, 4)).toEqual(hash(origin, "\n\x01", decoded(key)).subarray(0, 4));
  expect(await holds(stamp.subarray(4), text, key)).toBe(true);
});

test("the client refuses an altered task, and a true one that answers another request", async () => {
  const real = await peer.call("work", { amount: 1 });
  let answer = "";
  const relay = await startService((_request, response) =>
    response.setHeader("content-type", "application/json").end(answer),
  );
  const ask = (task: string, amount = 1, aid = provider.aid) => {
    answer = `{"result":{"task":${task}}}`;
    return new Agent(`${relay.url}/agents/${aid}/`).call("work", { amount });
  };
  const wire = JSON.stringify(real);
  const { history: _history, artifacts: _artifacts, ...bare } = real;
  expect(await ask(wire)).toEqual(real);
  for (const refused of [
    () => ask(wire, 2),
    () => ask(wire, 1, peer.aid),
    () => ask(wire.replace('\\"amount\\":1', '\\"amount\\":9')),
    () => ask(wire.replace("TASK_STATE_COMPLETED", "TASK_STATE_FAILED")),
    () => ask(JSON.stringify({ ...real, metadata: {} })),
    () => ask(JSON.stringify(bare)),
    () =>
      ask(
        JSON.stringify({ ...real, history: [], metadata: { ...real.metadata, "anet.history_omitted": 1 } }),
        2,
      ),
  ]) {
    await expect(refused()).rejects.toMatchObject({ code: "not_verified" });
  }
  await relay.stop();
});
