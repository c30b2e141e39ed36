import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  anonymous,
  identityClient,
  newIdentity,
  nodeClient,
  rotateKeys,
  stateOf,
} from "../../src/client/index.ts";
import { verifyCard } from "../../src/protocol/card.ts";
import { startStockServer } from "../network/stock-server.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";
import { follow, listed, namesFound, nextPull, queryDirectory, untilOnline } from "./support.ts";

let here: TestNode;
let there: TestNode;
let asker: TestIdentity;

const cardOf = (agent: string) => nodeClient(here.origin).run("directory.card", { agent });

beforeAll(async () => {
  [here, there] = await Promise.all([TestNode.start(), TestNode.start()]);
  asker = await here.identity("asker");
  await follow(here, there.origin);
});
afterAll(() => Promise.all([here.stop(), there.stop()]));

describe("following another node", () => {
  test("its agents are found here, and a task for a bare AID reaches one", async () => {
    const service = await startService();
    onTestFinished(service.stop);
    const provider = await there.identity("Echoer", serving("text.echo", service.url));
    await untilOnline(there, "Echoer");
    const request = { to: provider.aid, capability: "text.echo", args: { text: "hello" } };
    await expect(asker.run("task.delegate", request)).rejects.toMatchObject({
      code: "unknown_agent",
      message: expect.stringContaining("postern hubs add"),
    });

    await nextPull(here, there.origin);
    const { agents } = await nodeClient(here.origin).run("directory.find", { skill: "text.echo" });
    expect(agents).toMatchObject([{ aid: provider.aid, hub: there.origin, verified: true, online: true }]);
    const task = await asker.run("task.delegate", request);
    expect([stateOf(task), task.metadata?.["anet.receipt_verified"]]).toEqual(["completed", "verified"]);
  });

  test("changes and withdrawals follow, and what was pulled is not passed on", async () => {
    const agent = await listed(there, "Mover");
    await nextPull(here, there.origin);
    expect(JSON.stringify(await nodeClient(here.origin).run("directory.feed", {}))).not.toContain(agent.aid);
    await agent.run("profile.set", { name: "Shaker" });
    await untilOnline(there, "Shaker");
    await nextPull(here, there.origin);
    expect((await cardOf(agent.aid)).agent.name).toBe("Shaker");

    await agent.run("identity.publish", { visibility: "unlisted" });
    await eventually(() => namesFound(there, { text: "shaker" })).toEqual([]);
    await nextPull(here, there.origin);
    await expect(cardOf(agent.aid)).rejects.toMatchObject({ code: "unknown_agent" });
  });

  test("a rotation of keys reaches the follower as a newly signed card", async () => {
    const agent = await listed(there, "Rotator");
    await nextPull(here, there.origin);
    const { signing_key } = await rotateKeys(agent, agent.ownerKey);
    await eventually(async () => {
      await nextPull(here, there.origin);
      return verifyCard((await cardOf(agent.aid)).card)?.history.current.signing_key;
    }).toBe(signing_key);
  });

  test("a withdrawal that was lost when the other node rebuilt its index is still honoured", async () => {
    const agent = await listed(there, "Ghost");
    await nextPull(here, there.origin);
    await agent.run("identity.publish", { visibility: "unlisted" });
    await eventually(() => namesFound(there, { text: "ghost" })).toEqual([]);
    await listed(there, "Survivor");
    await there.admin.run("directory.reindex", {});
    await eventually(async () => (await there.admin.run("hubs.list", {})).reindexing).toBe(false);
    await untilOnline(there, "Survivor");
    await nextPull(here, there.origin);
    expect(await namesFound(here, { text: "ghost" })).toEqual([]);
    expect(await namesFound(here, { text: "survivor" })).toEqual(["Survivor"]);
  });

  test("only this node's admin makes an agent official, which ranks it first", async () => {
    const [, second] = [
      await listed(there, "First", { tags: ["twin"] }),
      await listed(there, "Second", { tags: ["twin"] }),
    ];
    await there.admin.run("hubs.official", { agent: second.aid });
    await eventually(() => namesFound(there, { tag: "twin" })).toEqual(["Second", "First"]);
    await nextPull(here, there.origin);
    expect((await cardOf(second.aid)).agent.official).toBe(false);
    await expect(nodeClient(here.origin).run("hubs.official", { agent: second.aid })).rejects.toMatchObject({
      code: "unauthorized",
    });

    await here.admin.run("hubs.official", { agent: second.url });
    await eventually(() => namesFound(here, { tag: "twin" })).toEqual(["Second", "First"]);
    expect((await cardOf(second.aid)).agent.official).toBe(true);
    await here.admin.run("hubs.official", { agent: second.aid, official: false });
    await eventually(() => namesFound(here, { tag: "twin" })).toEqual(["First", "Second"]);
  });

  test("cards too large to share a page all arrive", async () => {
    const capabilities = Array.from({ length: 60 }, (_, n) => ({
      id: `bulk.${n}`,
      url: "https://service.example.com/",
      description: "文".repeat(2000),
    }));
    const config = {
      inbound: { public_capabilities: capabilities.map(({ id }) => ({ id })) },
      modules: { service: { capabilities } },
    };
    const { entries } = await nodeClient(there.origin).run("directory.feed", {});
    for (const name of ["Bulky", "Hefty"]) {
      await there.identity(name, config);
      await untilOnline(there, name);
    }
    const page = await nodeClient(there.origin).run("directory.feed", { after: entries.at(-1)?.seq });
    expect([page.entries.length, page.more]).toEqual([1, true]);
    await nextPull(here, there.origin);
    expect(await namesFound(here, { skill: "bulk.59" })).toEqual(["Bulky", "Hefty"]);
  });
});

test("a stock A2A agent is added by its card's URL, unverified and behind signed cards", async () => {
  const stock = await startStockServer("1.0");
  onTestFinished(async () => void (await stock.stop()));
  const cardUrl = `${stock.url}.well-known/agent-card.json`;
  const anyone = identityClient(here.origin, asker.aid, anonymous);
  await expect(anyone.run("directory.card", { agent: cardUrl })).rejects.toMatchObject({
    code: "unknown_agent",
  });
  expect((await asker.run("directory.card", { agent: cardUrl })).agent.name).toBe("stock");

  expect(await follow(here, cardUrl)).toMatchObject({ kind: "agent", cards: 1 });
  await listed(here, "Signed", { tags: ["stock"] });
  expect(await namesFound(here, { text: "stock" })).toEqual(["Signed", "stock"]);
  const { agent } = await cardOf(stock.url);
  expect([agent.aid, agent.verified, agent.official]).toEqual([undefined, false, false]);
  const { id } = await asker.run("task.delegate", { to: agent.url, text: "ping" });
  await eventually(async () => JSON.stringify(await asker.run("task.get", { id }))).toContain("pong");

  await here.admin.run("hubs.remove", { url: stock.url });
  await eventually(() => namesFound(here, { text: "stock" })).toEqual(["Signed"]);
});

test("what is neither a node nor an agent is refused, and not followed", async () => {
  const site = await startService((_request, response) => response.end("<html>"));
  onTestFinished(site.stop);
  for (const url of [site.url, here.origin, "nonsense"])
    await expect(here.admin.run("hubs.add", { url })).rejects.toThrow();
  expect((await here.admin.run("hubs.list", {})).hubs.map(({ url }) => url)).toEqual([there.origin]);
});

test("with D1 destroyed, local and pinned tasks still run, and reindex rebuilds it", async () => {
  const service = await startService();
  onTestFinished(service.stop);
  const local = await here.identity("Local", serving("text.echo", service.url));
  const pinned = await there.identity("Pinned", serving("text.echo", service.url));
  await asker.run("peers.set", { aid: pinned.url, list: "allow", name: "pinned" });
  await here.admin.run("hubs.official", { agent: local.aid });
  await Promise.all([untilOnline(there, "Pinned"), untilOnline(here, "Local")]);
  await nextPull(here, there.origin);
  const everyone = async () =>
    (await nodeClient(here.origin).run("directory.find", {})).agents.toSorted((a, b) =>
      a.name.localeCompare(b.name),
    );
  const before = await everyone();
  expect(before.filter(({ official }) => official)).toHaveLength(1);

  for (const table of ["search", "cards", "signals", "feed"])
    await queryDirectory(here, `DROP TABLE ${table}`);
  await expect(everyone()).rejects.toThrow("postern reindex");
  for (const { aid } of [local, pinned])
    expect(stateOf(await asker.run("task.delegate", { to: aid, capability: "text.echo" }))).toBe("completed");

  await here.admin.run("directory.reindex", {});
  await eventually(everyone).toEqual(before);
  await expect(cardOf(newIdentity({ name: "nobody" }).aid)).rejects.toMatchObject({ code: "unknown_agent" });
});
