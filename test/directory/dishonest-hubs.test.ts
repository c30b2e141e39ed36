import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { nodeClient } from "../../src/client/index.ts";
import { config } from "../../src/protocol/config.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { rotate, verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { type Respond, serving } from "../support/service.ts";
import { cardSigner, MockHub } from "./mock-hub.ts";
import { follow, listed, namesFound, nextPull } from "./support.ts";

let node: TestNode;

beforeAll(async () => {
  node = await TestNode.start();
});
afterAll(() => node.stop());

const agentOf = async (agent: string) =>
  (await nodeClient(node.origin).run("directory.card", { agent })).agent;

async function startHub(): Promise<MockHub> {
  const hub = await MockHub.start();
  onTestFinished(async () => {
    await node.admin.run("hubs.remove", { url: hub.url });
    await hub.stop();
  });
  return hub;
}

test("forged, misfiled and foreign cards are left out, and the good one beside them is kept", async () => {
  const hub = await startHub();
  const [good, forged, misfiled, foreign] = [
    cardSigner("good"),
    cardSigner("bad"),
    cardSigner("bad"),
    cardSigner("bad"),
  ];
  const priced = config.parse(
    serving("text.digest", "https://service.example.com/", { capability: { price: 3 } }),
  );
  hub.offer(forged.aid, { ...forged.cardAt(hub.url), description: "Altered." });
  hub.offer(misfiled.aid, good.cardAt(hub.url));
  hub.offer(foreign.aid, foreign.cardAt("https://elsewhere.example.com"));
  hub.offer(cardSigner("unsigned").aid, { name: "bad" });
  hub.offer("junk", [42]);
  hub.offer(good.aid, good.cardAt(hub.url, priced.modules.service));
  expect(await follow(node, hub.url)).toMatchObject({ cards: 1, skipped: 5 });
  expect(await namesFound(node, { text: "bad" })).toEqual([]);
  expect((await agentOf(good.aid)).skills[0]).toMatchObject({ id: "text.digest", price: 3 });
});

test("a hub can neither withdraw nor take over a card of a third node, or of this one", async () => {
  const [owner, meddler] = [await startHub(), await startHub()];
  const theirs = cardSigner("theirs");
  const ours = await listed(node, "ours");
  const current = theirs.cardAt(owner.url, { updatedAt: 2 });
  owner.offer(theirs.aid, current);
  await follow(node, owner.url);
  await follow(node, meddler.url);

  const withOurKey = cardSigner("ours", createSigner(ours.signingKey), verifyKeyHistory(ours.keys));
  const oursMoved = withOurKey.cardAt(meddler.url, { updatedAt: 2 * Date.now() });
  const fromWhenItLivedThere = theirs.cardAt(meddler.url, { updatedAt: 1 });
  for (const [theirCard, ourCard] of [
    [null, null],
    [current, oursMoved],
    [fromWhenItLivedThere, null],
    [null, null],
  ]) {
    meddler.offer(theirs.aid, theirCard);
    meddler.offer(ours.aid, ourCard);
    await nextPull(node, meddler.url);
    expect((await agentOf(theirs.aid)).hub).toBe(owner.url);
    expect((await nodeClient(node.origin).run("directory.find", { text: "ours" })).agents).toMatchObject([
      { url: ours.url },
    ]);
  }
});

test("an identity moves with a newer key, and its old host cannot take it back or withdraw it", async () => {
  const [oldHost, newHost] = [await startHub(), await startHub()];
  const agent = cardSigner("nomad");
  oldHost.offer(agent.aid, agent.cardAt(oldHost.url));
  await follow(node, oldHost.url);
  const newSigning = createSigner(randomSecret());
  const history = rotate(agent.history, {
    owner: agent.signer,
    newSigning,
    chain: { size: 0, root: "0".repeat(64) },
  });
  newHost.offer(agent.aid, cardSigner("nomad", newSigning, history).cardAt(newHost.url));
  await follow(node, newHost.url);
  for (const card of [agent.cardAt(oldHost.url, { updatedAt: 99 }), null]) {
    oldHost.offer(agent.aid, card);
    await nextPull(node, oldHost.url);
    expect((await agentOf(agent.aid)).hub).toBe(newHost.url);
  }
});

test("pulls go on from the cursor, and the daily pass heals what the cursor skipped", async () => {
  const hub = await startHub();
  for (let n = 0; n < 120; n++) {
    const agent = cardSigner(`crowd member${n}`);
    hub.offer(agent.aid, agent.cardAt(hub.url));
  }
  const all = hub.entries;
  hub.entries = all.filter(({ seq }) => seq !== 8);
  expect((await follow(node, hub.url)).cards).toBe(119);

  hub.entries = all.filter(({ seq }) => seq !== 61);
  await nextPull(node, hub.url);
  expect(hub.cursors.slice(1)).toEqual([0, 51, 101, 120]);
  expect(await namesFound(node, { text: "member7" })).toEqual([]);

  expect((await nextPull(node, hub.url, "json_set(progress, '$.startedAt', 0)")).cards).toBe(119);
  expect(await namesFound(node, { text: "member7" })).toEqual(["crowd member7"]);
  expect(await namesFound(node, { text: "member60" })).toEqual([]);
});

test.each<[string, Respond, RegExp]>([
  ["malformed", (_request, response) => response.end("{"), /JSON/],
  ["oversized", (_request, response) => response.end("x".repeat(3_000_000)), /too large/],
  [
    "endless",
    (_request, response) => response.end('{"epoch":"mock","entries":[],"more":true}'),
    /does not advance/,
  ],
  ["failing", (_request, response) => response.writeHead(500).end(), /HTTP 500/],
])("a hub whose answer is %s keeps its cards, shows the error, and recovers", async (name, answer, error) => {
  const hub = await startHub();
  const agent = cardSigner(name);
  hub.offer(agent.aid, agent.cardAt(hub.url));
  await follow(node, hub.url);
  hub.misbehave = answer;
  expect(await nextPull(node, hub.url)).toMatchObject({ cards: 1, error: expect.stringMatching(error) });
  expect(await namesFound(node, { text: name })).toEqual([name]);
  hub.misbehave = undefined;
  hub.offer(agent.aid, null);
  await eventually(() => namesFound(node, { text: name })).toEqual([]);
});
