// Each of the moving node's domains is a proxy on loopback, so that a test can take the old one away.
import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { planDomains } from "../../src/cli/domains.ts";
import {
  fetchPart,
  type IdentityClient,
  identityClient,
  rotateKeys,
  type Task,
  uploadPart,
} from "../../src/client/index.ts";
import { createSigner } from "../../src/protocol/crypto.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { signCard } from "../../src/protocol/own-card.ts";
import { signRequest } from "../../src/protocol/signed-request.ts";
import { follow } from "../directory/support.ts";
import { filesWhen } from "../files/support.ts";
import { allow, PATIENT, textsOf } from "../network/support.ts";
import { rowsOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { startService } from "../support/service.ts";

const there = await TestNode.start();
afterAll(async () => {
  await there.stop();
  expect(there.logs).toEqual([]);
});

async function startDomain(node: TestNode) {
  const domain = await startService(async ({ path, headers, body }, response) => {
    const sent = request(node.origin + path, { method: body ? "POST" : "GET", headers, agent: false });
    try {
      const [answer] = (await once(sent.end(body), "response")) as [IncomingMessage];
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers));
    } catch {
      response.destroy();
    }
  });
  onTestFinished(domain.stop);
  return domain;
}

/** A local node with a public origin pushes to no loopback address, and the other node has no other. */
function pushingToLoopback(script: string): string {
  const patched = script.replace(/(POSTERN_LOCAL\)?) ?&& ?!\w+\.POSTERN_PUBLIC_ORIGIN/, "$1");
  expect(patched).not.toHaveLength(script.length);
  return patched;
}

/** A node with one identity at a first domain, and the way to its second. */
async function startMover() {
  const node = await TestNode.start({}, { patch: pushingToLoopback });
  onTestFinished(() => node.stop());
  const [old, next] = await Promise.all([startDomain(node), startDomain(node)]);
  const serveAt = ({ url }: { url: string }) => {
    node.variables.POSTERN_PUBLIC_ORIGIN = url;
    return node.restart();
  };
  await serveAt(old);
  const identity = await node.identity("mover");
  const urlAt = ({ url }: { url: string }) => `${url}/agents/${identity.aid}/`;
  return {
    node,
    old,
    mover: { ...identity, url: urlAt(old) },
    newUrl: urlAt(next),
    async move() {
      await serveAt(next);
      await node.admin.run("directory.reindex", {});
    },
  };
}

const until = (who: TestIdentity, { id }: Task, texts: string[]) =>
  expect.poll(async () => textsOf(await who.run("task.get", { id })), PATIENT).toEqual(texts);

async function openConversation(requester: TestIdentity, provider: TestIdentity) {
  await provider.run("peers.set", { aid: requester.aid, list: "allow" });
  const task = await requester.run("task.delegate", { to: provider.url, text: "Book a table." });
  await provider.run("task.message", { id: task.id, text: "When?", state: "input-required" });
  await until(requester, task, ["Book a table.", "When?"]);
  return task;
}

async function finishConversation(requester: TestIdentity, provider: TestIdentity, task: Task) {
  await requester.run("task.message", { id: task.id, text: "At eight." });
  await until(provider, task, ["Book a table.", "When?", "At eight."]);
  await provider.run("task.message", { id: task.id, text: "Booked.", state: "completed" });
  await expect
    .poll(async () => (await requester.run("task.get", { id: task.id })).metadata, PATIENT)
    .toMatchObject({ "anet.receipt_verified": "verified" });
}

const addressOf = async (holder: TestIdentity, { aid }: { aid: string }) =>
  (await holder.run("peers.resolve", { agent: aid })).url;

test.each(["provider", "requester"])(
  "a task goes on after its %s has moved and the old domain is gone",
  async (role) => {
    const { node, mover, old, move, newUrl } = await startMover();
    const peer = await there.identity("peer");
    const [requester, provider] = role === "provider" ? [peer, mover] : [mover, peer];
    const task = await openConversation(requester, provider);
    // From here on the requester waits to be pushed to, and does not poll.
    const home = role === "provider" ? there : node;
    const notes = "SELECT notes ->> '$.pushed' AS pushed FROM tasks";
    await expect.poll(() => home.sql(requester.aid, notes), PATIENT).toEqual([{ pushed: 1 }]);
    await old.stop();
    await move();
    await finishConversation(requester, provider, task);
    if (role === "provider") expect(await addressOf(peer, mover)).toBe(newUrl);
  },
);

test("a peer with no open task is told too, and then reaches the mover by its name", async () => {
  const { mover, old, move, newUrl } = await startMover();
  const peer = await there.identity("peer");
  await allow(mover, peer);
  await peer.run("peers.set", { aid: mover.url, list: "allow", name: "friend" });
  await old.stop();
  await move();
  await expect.poll(() => addressOf(peer, mover), PATIENT).toBe(newUrl);
  await until(mover, await peer.run("task.delegate", { to: "friend", text: "Hello" }), ["Hello"]);
});

test("a file's link follows its owner, for the recipient's node and for its client", async () => {
  const { node, mover, old, move, newUrl } = await startMover();
  const peer = await there.identity("peer");
  await allow(mover, peer);
  await allow(peer, mover);
  // The stand-in domain passes no PUT on.
  const direct: IdentityClient["run"] = async (name, input) =>
    JSON.parse(
      JSON.stringify(await mover.run(name, input)).replace(
        `"upload_url":"${old.url}`,
        `"upload_url":"${node.origin}`,
      ),
    );
  const part = await uploadPart({ run: direct }, Buffer.from("A contract"));
  expect(part.url).toContain(old.url);
  await old.stop();
  await move();
  await expect.poll(() => addressOf(peer, mover), PATIENT).toBe(newUrl);

  expect(String(await fetchPart(part, { me: peer, node: there.origin }))).toBe("A contract");
  const { id } = await mover.run("task.delegate", { to: peer.url, parts: [part] });
  await filesWhen(peer, id, "stored");
});

test("a peer that was not told is served at the old domain, and follows the card that it finds there", async () => {
  const { mover, move, newUrl } = await startMover();
  const peer = await there.identity("peer");
  await allow(peer, mover);
  await move();
  const task = await openConversation(peer, mover);
  await expect.poll(() => addressOf(peer, mover), PATIENT).toBe(newUrl);
  await finishConversation(peer, mover, task);
});

test("a peer that was not told finds the new address in its directory once the old one is silent", async () => {
  const { mover, old, move, newUrl } = await startMover();
  const peer = await there.identity("peer");
  await mover.run("identity.publish", { visibility: "listed" });
  await allow(peer, mover);
  await mover.run("peers.set", { aid: peer.aid, list: "allow" });
  await old.stop();
  await move();
  const listed = (at: TestIdentity) =>
    expect
      .poll(async () => (await at.run("directory.find", {})).agents, PATIENT)
      .toMatchObject([{ url: newUrl }]);
  await listed(mover);
  await there.admin.run("hubs.add", { url: new URL(newUrl).origin });
  await listed(peer);
  const task = await peer.run("task.delegate", { to: mover.aid, text: "Hello", wait_ms: 0 });
  await expect.poll(() => addressOf(peer, mover), PATIENT).toBe(newUrl);
  await until(mover, task, ["Hello"]);
});

test("seats, subnets, doors and hubs follow a node that moves, and its members give their new address", async () => {
  const { node, mover, old, move, newUrl } = await startMover();
  const { origin } = new URL(newUrl);
  const [peer, neighbour] = await Promise.all([there.identity("peer"), node.identity("neighbour")]);
  await mover.run("identity.publish", { visibility: "listed" });
  const [ours, theirs, { id: job }] = await Promise.all([
    mover.run("subnets.create", { name: "Ours" }),
    peer.run("subnets.create", { name: "Theirs" }),
    mover.run("jobs.create", { title: "Move", seats: 2 }),
    follow(there, old.url),
  ]);
  await mover.run("subnets.join", { id: theirs.id, at: there.origin });
  await peer.run("subnets.join", { id: ours.id, at: old.url });
  await peer.run("subnets.door", { id: ours.id, at: old.url, allow: true });
  await peer.run("jobs.accept", { id: job, at: old.url });
  await peer.run("inbound.next", {});

  await move();
  const addressIn = async (member: TestIdentity, id: string) =>
    (await member.run("subnets.members", { id })).members.find(({ aid }) => aid === mover.aid)?.url;
  await expect.poll(() => addressIn(peer, theirs.id), PATIENT).toBe(newUrl);
  await expect.poll(() => addressIn(mover, ours.id), PATIENT).toBe(newUrl);
  const listedBy = (who: TestIdentity) =>
    expect.poll(async () => (await who.run("directory.find", {})).agents.map(({ url }) => url), PATIENT);
  await listedBy(mover).toContain(newUrl);
  await peer.run("jobs.get", { id: job });
  await there.admin.run("hubs.add", { url: old.url });
  await listedBy(peer).toContain(newUrl);
  await old.stop();

  expect((await peer.run("jobs.submit", { id: job, result: "Done" })).participants).toHaveLength(1);
  expect((await peer.run("config.show", {})).inbound.subnets).toEqual([{ id: ours.id, at: origin }]);
  const hubs = (await there.admin.run("hubs.list", {})).hubs.map(({ url }) => url);
  expect([hubs.includes(origin), hubs.includes(old.url)]).toEqual([true, false]);
  const { participants } = await neighbour.run("jobs.accept", { id: job });
  await neighbour.run("inbound.next", {});
  expect(
    await node.sql(
      mover.aid,
      `SELECT notes ->> '$.url' AS url FROM tasks WHERE id = '${participants[0]?.task}'`,
    ),
  ).toEqual([{ url: null }]);
  await there.admin.run("hubs.remove", { url: origin });
});

test("only a later card, signed by the pinned AID's current key, moves an address", async () => {
  const [holder, mover, other] = await Promise.all([
    there.identity("a"),
    there.identity("b"),
    there.identity("c"),
  ]);
  const signerOf = ({ keys, signingKey }: TestIdentity) => ({
    history: verifyKeyHistory(keys),
    signer: createSigner(signingKey),
  });
  const cardAt = (origin: string, updatedAt: number, by = mover) => {
    const { history, signer } = signerOf(by);
    const profile = { name: "mover", description: "", tags: [] };
    const facts = { origin, history, profile, updatedAt, capabilities: [], ledger: "" };
    return signCard({ ...facts, takesText: true, needsToken: false }, signer);
  };
  const tell = (card: ReturnType<typeof cardAt>, by = mover) =>
    identityClient(there.origin, holder.aid, (sent) =>
      signRequest({ role: "peer", ...signerOf(by) }, sent),
    ).run("peers.moved", { card });
  const urlAt = (origin: string) => `${origin}/agents/${mover.aid}/`;
  await holder.run("peers.set", { aid: urlAt("https://first.example"), list: "allow" });
  await tell(cardAt("https://second.example", 20));
  expect(await addressOf(holder, mover)).toBe(urlAt("https://second.example"));

  const rows = await rowsOf(there, holder.aid);
  await tell(cardAt("https://first.example", 10));
  await tell(cardAt("https://third.example", 20));
  await tell(cardAt("https://host.internal", 30));
  await tell(cardAt("https://third.example", 30, other), other);
  await expect(tell(cardAt("https://third.example", 30, other))).rejects.toMatchObject({
    code: "not_verified",
  });
  const altered = JSON.stringify(cardAt("https://second.example", 30)).replaceAll("second", "third");
  await expect(tell(JSON.parse(altered))).rejects.toMatchObject({ code: "not_verified" });
  expect(await rowsOf(there, holder.aid)).toEqual(rows);
  await expect(tell(cardAt("https://third.example", 30))).rejects.toThrow("under a minute ago");

  await mover.run("peers.set", { aid: holder.aid, list: "allow" });
  await rotateKeys(mover, mover.ownerKey);
  await expect.poll(() => holder.run("peers.resolve", { agent: mover.aid }), PATIENT).toHaveProperty("keys");
  await expect(tell(cardAt("https://third.example", 40))).rejects.toMatchObject({ code: "unauthorized" });
});

test("a new domain keeps the earlier ones until they are retired", () => {
  let secrets = { POSTERN_NODE_SECRET: "", POSTERN_ADMIN_KEY: "" };
  const deploy = (change: Parameters<typeof planDomains>[1]) => {
    const { domains, naming } = planDomains(secrets, change);
    secrets = { ...secrets, ...naming };
    return domains;
  };
  expect(deploy({ domain: "A.example" })).toEqual(["a.example"]);
  expect(deploy({})).toEqual([]);
  expect(deploy({ domain: "b.example" })).toEqual(["b.example", "a.example"]);
  expect(deploy({ domain: "c.example" })).toEqual(["c.example", "b.example", "a.example"]);
  expect(() => deploy({ retire: "c.example" })).toThrow("b.example, a.example");
  expect(deploy({ retire: "a.example" })).toEqual(["c.example", "b.example"]);
  expect(deploy({ domain: "b.example", retire: "c.example" })).toEqual(["b.example"]);
  expect(deploy({ domain: "b.example" })).toEqual(["b.example"]);
});
