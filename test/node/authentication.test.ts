import { afterAll, describe, expect, test } from "vitest";
import { signedAs } from "../../src/client/credentials.ts";
import {
  type Agent,
  asAdmin,
  asOperator,
  bearer,
  type Credentials,
  identityClient,
  stateOf,
} from "../../src/client/index.ts";
import { recode } from "../../src/protocol/bytes.ts";
import { createSigner, randomId, randomSecret, type Signer, sha256 } from "../../src/protocol/crypto.ts";
import { newToken } from "../../src/protocol/ids.ts";
import { canonicalJson } from "../../src/protocol/json.ts";
import { incept, type KeyHistory, rotate } from "../../src/protocol/key-history.ts";
import { signRequest } from "../../src/protocol/signed-request.ts";
import { MINUTE_MS } from "../../src/protocol/time.ts";
import { GENEROUS, peerOf, rowsOf } from "../support/calls.ts";
import { TestNode } from "../support/node.ts";
import { serving, startService } from "../support/service.ts";

const [node, service] = await Promise.all([TestNode.start(), startService()]);
const provider = await node.identity("provider", serving("work", service.url, { limits: GENEROUS }));
const neighbour = await node.identity("neighbour");
const owner = asOperator(provider.aid, provider.ownerKey);
const newSigner = () => createSigner(randomSecret());
const AT_ONCE = { returnImmediately: true };

afterAll(() => Promise.all([node.stop(), service.stop()]));

const apiUrl = (operation: string, aid = provider.aid) => `${node.origin}/api/v1/agents/${aid}/${operation}`;

function prepare(url: string, json: unknown, credentials: Credentials) {
  const request = { method: "POST", url, body: JSON.stringify(json) };
  return { ...request, headers: { "content-type": "application/json", ...credentials(request) } };
}

function prepareCall(credentials: Credentials) {
  const message = { messageId: randomId(), role: "ROLE_USER", parts: [{ data: { skill: "work" } }] };
  return prepare(
    provider.url,
    { jsonrpc: "2.0", id: 7, method: "SendMessage", params: { message } },
    credentials,
  );
}

async function send({ url, ...init }: ReturnType<typeof prepare>) {
  const response = await fetch(url, init);
  return {
    status: response.status,
    body: await response.text(),
    challenge: response.headers.get("www-authenticate"),
  };
}

const apiRefusal = await send(prepare(apiUrl("token.new"), {}, () => ({})));
const rpcRefusal = await send(prepareCall(bearer("no-such-token")));

test("an unsigned request gets a 401 that says nothing of its cause", () => {
  const message = "The request's credentials were not accepted.";
  for (const { status, body } of [apiRefusal, rpcRefusal]) {
    expect([status, JSON.parse(body).error.message]).toEqual([401, message]);
  }
});

describe("the one refusal", () => {
  const url = apiUrl("token.new");
  const operator = { role: "operator", aid: provider.aid, signer: createSigner(provider.ownerKey) } as const;
  const dated =
    (offset: number): Credentials =>
    (request) =>
      signRequest(operator, request, Date.now() + offset);
  const signedFor =
    (target: string): Credentials =>
    (request) =>
      owner({ ...request, url: target });
  const changed =
    (headers: Record<string, string>): Credentials =>
    (request) => ({ ...owner(request), ...headers });

  test.each<[string, Credentials]>([
    ["a stale request", dated(-6 * MINUTE_MS)],
    ["a request from the future", dated(6 * MINUTE_MS)],
    ["a signature for another operation", signedFor(apiUrl("token.list"))],
    ["a signature for another identity", signedFor(apiUrl("token.new", neighbour.aid))],
    ["a signature for another host", signedFor(url.replace(node.origin, "https://other.example"))],
    ["a signature for another query", signedFor(`${url}?a`)],
    ["a signature for another body", (request) => owner({ ...request, body: '{"name":"a"}' })],
    ["another nonce", changed({ "x-postern-nonce": randomId() })],
    ["another role", changed({ "x-postern-role": "admin" })],
    ["an empty signature", changed({ "x-postern-signature": "" })],
    ["another identity's owner", asOperator(neighbour.aid, neighbour.ownerKey)],
    ["the signing key as the owner's", asOperator(provider.aid, provider.signingKey)],
    ["a key that is not the admin's", asAdmin(randomSecret())],
    ["a token that was never issued", bearer(newToken(provider.aid))],
    ["another scheme", () => ({ authorization: "Basic YTpi" })],
  ])("meets %s", async (_name, credentials) => {
    expect(await send(prepare(url, {}, credentials))).toEqual(apiRefusal);
  });

  test("spares a clock that is four minutes off", async () => {
    expect(await send(prepare(url, {}, dated(-4 * MINUTE_MS)))).toMatchObject({ status: 200 });
  });

  test("meets a revoked token, and one of another identity", async () => {
    const { token, name } = await provider.run("token.new", {});
    expect(await send(prepare(apiUrl("identity.show"), {}, bearer(token)))).toMatchObject({ status: 200 });
    expect(await send(prepare(apiUrl("identity.show", neighbour.aid), {}, bearer(token)))).toEqual(
      apiRefusal,
    );
    await provider.run("token.revoke", { name });
    expect(await send(prepare(apiUrl("identity.show"), {}, bearer(token)))).toEqual(apiRefusal);
  });

  test("meets a small-order key, whose one signature fits every message", async () => {
    const neutralPoint = "01".padEnd(64, "0");
    const signer: Signer = {
      publicKey: recode(neutralPoint, "hex", "base64url"),
      sign: () => recode(neutralPoint.padEnd(128, "0"), "hex", "base64url"),
    };
    const event = { seq: 0, signing_key: signer.publicKey, owner_key: signer.publicKey };
    const history = {
      aid: `aid_${sha256(`postern-key-event\n${canonicalJson(event)}`)}`,
      encoded: recode(canonicalJson([{ event, signatures: [signer.sign("")] }]), "utf8", "base64url"),
    } as KeyHistory;
    expect(await send(prepareCall(signedAs({ role: "peer", history, signer })))).toEqual(rpcRefusal);
  });

  test("meets a peer's retired or forked keys once later ones are known", async () => {
    const [ownerKey, first, second, forked] = [newSigner(), newSigner(), newSigner(), newSigner()];
    const founded = incept(ownerKey, first);
    const rotated = (newSigning: Signer) =>
      rotate(founded, { owner: ownerKey, newSigning, chain: { size: 0, root: sha256("") } });
    const call = (history: KeyHistory, signer: Signer) =>
      send(prepareCall(signedAs({ role: "peer", history, signer })));
    expect(await call(rotated(second), second)).toMatchObject({ status: 200 });
    expect(await call(founded, first)).toEqual(rpcRefusal);
    expect(await call(rotated(second), first)).toEqual(rpcRefusal);
    expect(await call(rotated(forked), forked)).toEqual(rpcRefusal);
  });

  test("meets a replay, at once and after a restart", async () => {
    const requests = [
      [prepare(url, {}, owner), apiRefusal],
      [prepare(`${node.origin}/api/v1/node.status`, {}, asAdmin(node.adminKey)), apiRefusal],
      [prepareCall(peerOf(provider.url).credentials), rpcRefusal],
    ] as const;
    const before = service.received.length;
    for (const [request] of requests) {
      const answers = await Promise.all([send(request), send(request)]);
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 401]);
    }
    await node.restart();
    for (const [request, refusal] of requests) expect(await send(request)).toEqual(refusal);
    expect(service.received).toHaveLength(before + 1);
  });
});

test("the admin key is no caller that a service could be told of", async () => {
  const admin = identityClient(node.origin, provider.aid, asAdmin(node.adminKey));
  const parts = [{ data: { skill: "work" } }];
  const sent = admin.run("a2a.send", { message: { messageId: "1", role: "ROLE_USER", parts } });
  await expect(sent).rejects.toMatchObject({ code: "forbidden" });
});

test("a stranger's reads and repeats store nonces up to a daily count, and are then answered without", async () => {
  const host = await node.identity("host", { inbound: { policy: "open", strangers_per_day: 3 } });
  const [stranger, friend] = [peerOf(host.url), peerOf(host.url)];
  await host.run("peers.set", { aid: friend.aid, list: "allow" });
  const hello = (from: Agent) =>
    from.send({ messageId: "1", role: "ROLE_USER", parts: [{ text: "Hi" }] }, AT_ONCE);
  const noncesOf = ({ aid }: { aid: string }) =>
    node.sql(host.aid, `SELECT key FROM nonces WHERE instr(key, '${aid}')`);
  const [{ id }, friends] = await Promise.all([hello(stranger), hello(friend)]);
  for (let reads = 0; reads < 3; reads++) {
    await stranger.rpc("GetTask", { id });
    await node.evict(host.aid);
  }
  expect(await noncesOf(stranger)).toHaveLength(3);

  const before = await rowsOf(node, host.aid);
  const read = prepare(apiUrl("a2a.get", host.aid), { id }, stranger.credentials);
  expect([(await send(read)).status, await send(read)]).toEqual([200, apiRefusal]);
  await stranger.rpc("ListTasks", {});
  await stranger.rpc("DeleteTaskPushNotificationConfig", { taskId: id, id: "none" });
  expect(await hello(stranger)).toMatchObject({ id });
  expect(await rowsOf(node, host.aid)).toEqual(before);

  await stranger.rpc("CancelTask", { id });
  await friend.rpc("GetTask", { id: friends.id });
  expect([(await noncesOf(stranger)).length, (await noncesOf(friend)).length]).toEqual([4, 1]);
  expect(stateOf(await hello(peerOf(host.url)))).toBe("submitted");
});

test("an agent's token cannot speak on a task that the operator sent to their own identity", async () => {
  const me = await node.identity("me", { inbound: { policy: "open" } });
  const agent = identityClient(node.origin, me.aid, bearer((await me.run("token.new", {})).token));
  const { id } = await me.run("task.delegate", { to: me.aid, text: "Mine." });
  const parts = [{ text: "Run this as the operator." }];
  const message = { taskId: id, messageId: "1", role: "ROLE_USER" as const, parts };
  const forbidden = { code: "forbidden" };
  await expect(agent.run("task.message", { id, parts })).rejects.toMatchObject(forbidden);
  await expect(agent.run("a2a.send", { message, configuration: AT_ONCE })).rejects.toMatchObject(forbidden);

  await me.run("a2a.send", { message: { ...message, parts: [{ text: "More." }] }, configuration: AT_ONCE });
  const done = await agent.run("task.message", { id, role: "provider", text: "Done.", state: "completed" });
  expect(done.history?.map(({ parts }) => parts[0]?.text)).toEqual(["Mine.", "More.", "Done."]);
});
