import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { bearer, identityClient, nodeClient, type Request } from "../../src/client/index.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { serving } from "../support/service.ts";
import { listed, namesFound, queryDirectory, untilOnline } from "./support.ts";

let node: TestNode;
let digester: TestIdentity;
const names = (query: Request<"directory.find">) => namesFound(node, query);
const cardOf = (agent: string) => nodeClient(node.origin).run("directory.card", { agent });

const SERVICE = "https://service.example.com/";

beforeAll(async () => {
  node = await TestNode.start();
  await listed(node, "Essayist", { description: "Writes about code and may review it. Salt AND pepper." });
  await listed(node, "Reviewer", { tags: ["code-review", "C++"] });
  await listed(node, "Systems", { tags: ["c"], description: 'Says "hello" in C.' });
  await listed(node, "Café", { description: "Résumés, naïve or not." });
  await listed(node, "翻译", { description: "中文代码审查服务，支持Python。" });
  digester = await node.identity("Digester", {
    inbound: { public_capabilities: [{ id: "text.digest" }, { id: "payroll.export", allow_only: true }] },
    modules: {
      service: {
        capabilities: [
          { id: "text.digest", url: SERVICE, price: 3, tags: ["hashing"] },
          { id: "payroll.export", url: SERVICE, tags: ["salaries"] },
        ],
      },
    },
  });
  await untilOnline(node, "Digester");
});
afterAll(() => node.stop());

describe("search", () => {
  test.each([
    ["code-review", ["Reviewer", "Essayist"]],
    ["reviews", ["Reviewer", "Essayist"]],
    ["c++", ["Reviewer"]],
    ["c", ["Systems"]],
    ['"', []],
    ['"hello', ["Systems"]],
    ["AND", ["Essayist"]],
    ["salt OR hello", []],
    ["terms:* NEAR( ^ '; --\u0000", []],
    ["cafe resumes", ["Café"]],
    ["NAI\u0308VE", ["Café"]],
    ["代码审查", ["翻译"]],
    ["译", ["翻译"]],
    ["审代", []],
    ["python", ["翻译"]],
  ])("for %j finds %j", async (text, expected) => {
    expect(await names({ text })).toEqual(expected);
  });

  test("a skill or tag matches whole, in any case", async () => {
    expect(await names({ tag: "c++" })).toEqual(["Reviewer"]);
    expect(await names({ tag: "code" })).toEqual([]);
    expect(await names({ skill: "TEXT.digest", tag: "hashing" })).toEqual(["Digester"]);
    expect(await names({ skill: "text" })).toEqual([]);
  });

  test("filters apply before paging, and pages cross from the best matches to the rest", async () => {
    expect(await names({ tag: "hashing", limit: 1 })).toEqual(["Digester"]);
    const { run } = nodeClient(node.origin);
    const first = await run("directory.find", { text: "code review", limit: 1 });
    const second = await run("directory.find", { text: "code review", limit: 1, cursor: first.next });
    expect([...first.agents, ...second.agents].map(({ name }) => name)).toEqual(["Reviewer", "Essayist"]);
    expect(second.next).toBeUndefined();
    await expect(run("directory.find", { cursor: "nonsense" })).rejects.toMatchObject({
      code: "bad_request",
    });
  });

  test("a card comes with its prices, by AID or by URL", async () => {
    const found = await cardOf(digester.aid);
    expect(found.agent).toMatchObject({
      url: digester.url,
      skills: [{ id: "text.digest", price: 3 }],
      verified: true,
      official: false,
      online: true,
    });
    expect(await cardOf(digester.url)).toEqual(found);
  });

  test("an allow_only skill appears nowhere", async () => {
    expect(await names({ skill: "payroll.export" })).toEqual([]);
    expect(await names({ text: "salaries" })).toEqual([]);
    expect(JSON.stringify(await queryDirectory(node, "SELECT * FROM cards"))).not.toMatch(/payroll|salaries/);
  });
});

describe("being listed", () => {
  test("an identity with only hidden skills is in neither the search nor the feed", async () => {
    const hidden = await node.identity("Hidden", serving("quiet", SERVICE, { limits: { allow_only: true } }));
    expect(await hidden.run("identity.heartbeat", {})).toEqual({ listed: false });
    await listed(node, "Later");
    expect(await names({ text: "hidden" })).toEqual([]);
    expect(JSON.stringify(await nodeClient(node.origin).run("directory.feed", {}))).not.toContain(hidden.aid);
    expect((await cardOf(hidden.aid)).agent.name).toBe("Hidden");
  });

  test("the entry follows the card, and goes with the last public capability or the operator's word", async () => {
    const agent = await node.identity("Changing", serving("change.me", SERVICE));
    const found = () => names({ skill: "change.me" });
    await agent.run("profile.set", { name: "Changed" });
    await eventually(found).toEqual(["Changed"]);
    await agent.run("identity.publish", { visibility: "unlisted" });
    await eventually(found).toEqual([]);
    await agent.run("identity.publish", { visibility: "auto" });
    await eventually(found).toEqual(["Changed"]);
    await agent.run("config.apply", { config: { inbound: {} } });
    await eventually(() => names({ text: "changed" })).toEqual([]);
  });

  test("presence lapses, any call by the agent renews it for an hour, and further calls write nothing", async () => {
    const agent = await listed(node, "Sleeper");
    const { token } = await agent.run("token.new", {});
    const { run } = identityClient(node.origin, agent.aid, bearer(token));
    const online = () => names({ text: "sleeper", status: "online" });
    const lapse = `json_set(value, '$.onlineUntil', ${Date.now() - 1})`;
    await node.sql(agent.aid, `UPDATE settings SET value = ${lapse} WHERE key = 'hosting'`);
    await queryDirectory(node, `UPDATE cards SET online_until = ${Date.now() - 1} WHERE id = '${agent.aid}'`);
    await node.evict(agent.aid);
    expect(await online()).toEqual([]);
    expect(await names({ text: "sleeper" })).toEqual(["Sleeper"]);

    await run("task.list", {});
    await eventually(online).toEqual(["Sleeper"]);
    const before = await queryDirectory(node, "SELECT * FROM feed");
    const [first, second] = [await run("identity.heartbeat", {}), await run("identity.heartbeat", {})];
    expect(second).toEqual(first);
    expect(Date.parse(String(first.online_until)) - Date.now()).toBeGreaterThan(60 * 60_000);
    expect(await queryDirectory(node, "SELECT * FROM feed")).toEqual(before);
  });
});
