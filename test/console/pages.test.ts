// What the pages say and do, without a browser.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { stateOf } from "../../src/client/index.ts";
import { snippetsFor } from "../../src/console/public/snippets.ts";
import { ENVELOPE, SEALED_TEXT } from "../../src/protocol/sealed.ts";
import { buy, selling } from "../payments/support.ts";
import { peerOf, rowsOf } from "../support/calls.ts";
import { ROOT, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";
import { consoleOf, say } from "./session.ts";

const [node, service] = await Promise.all([
  TestNode.start(),
  startService(({ body }, response) => {
    if (body.includes("fail")) response.statusCode = 400;
    response.end(body);
  }),
]);
afterAll(() => Promise.all([node.stop(), service.stop()]));

const run = async (file: string, ...args: string[]) =>
  (await promisify(execFile)(file, args, { cwd: ROOT })).stdout;

describe("the lines to paste", () => {
  test("call the agent, with curl and with the SDK", async () => {
    const { url } = await node.identity("me", serving("work", service.url));
    const { curl = "", "A2A SDK for JavaScript": sdk = "" } = snippetsFor(url, "work");
    expect(stateOf(JSON.parse(await run("sh", "-c", curl)).result.task)).toBe("completed");
    expect(await run(process.execPath, "--input-type=module", "-e", sdk)).toContain(
      "'anet.effect_status': 'OK'",
    );
  });

  test("keep a card's words as one word of the shell", async () => {
    const skill = "a'; echo injected; '$(echo too)";
    const line = snippetsFor("https://agent.example/a b", skill)["Command line"];
    const words = await run("sh", "-c", `postern() { printf '%s\\n' "$@"; }; ${line}`);
    expect(words.trim().split("\n")).toEqual([
      "delegate",
      "https://agent.example/a b",
      "--capability",
      skill,
      "--args",
      "{}",
    ]);
  });
});

test("the charts count calls, failures and refusals, recorded or not yet, and write nothing", async () => {
  const me = await node.identity("me", serving("work", service.url));
  const peer = peerOf(me.url);
  await peer.call("hidden", {});
  for (const kind of ["one", "two", "fail"]) await peer.call("work", { kind });
  await peer.call("work", { text: "x".repeat(5000) });
  const { get } = await consoleOf(me);
  await peer.call("hidden", {});

  const before = await rowsOf(node, me.aid);
  const text = (await (await get("/console/capabilities")).text()).replace(/(<[^>]*>)+/g, " ");
  expect(await rowsOf(node, me.aid)).toEqual(before);
  expect(text).toContain("Calls 3 Succeeded 2 Failed 1 Refused at the door 3");
  expect(text).toMatch(/UTC: \d calls?, 1 failed.*not_accepting 2 args_too_large 1.*HTTP 400/);
});

test("a list that looks at only a few rows at a time still reaches every match", async () => {
  const me = await node.identity("me", serving("work", service.url));
  for (const kind of ["fail", "a", "b", "fail", "c", "d", "e"]) await peerOf(me.url).call("work", { kind });
  const [filter, type] = [{ state: "failed" } as const, "anet.capability.effect"];
  async function paged<Item>(read: (before?: number) => Promise<[Item[], number | undefined]>) {
    let [items, next] = await read();
    const pages = [items];
    while (next !== undefined) {
      [items, next] = await read(next);
      pages.push(items);
    }
    return pages;
  }
  const tasks = await paged((before) =>
    me.run("task.list", { ...filter, before, scan: 2 }).then(({ tasks, next }) => [tasks, next]),
  );
  expect(tasks.map(({ length }) => length)).toEqual([0, 1, 0, 1]);
  expect(tasks.flat()).toEqual((await me.run("task.list", filter)).tasks);
  const records = await paged((before) =>
    me.run("audit.list", { type, before, scan: 2 }).then(({ records, next }) => [records, next]),
  );
  expect(records.toReversed().flat()).toEqual((await me.run("audit.list", { type })).records);
});

test("a sealed task offers no form that would send a reply in the clear", async () => {
  const me = await node.identity("me", { inbound: { policy: "open" } });
  const parts = [{ text: SEALED_TEXT, metadata: { [ENVELOPE]: "ciphertext" } }];
  const { id } = await peerOf(me.url).send(
    { messageId: "1", role: "ROLE_USER", parts },
    { returnImmediately: true },
  );
  const html = await (await (await consoleOf(me)).get(`/console/task?id=${id}`)).text();
  expect(html).toContain(`message ${id} TEXT`);
  expect(html).not.toContain("<textarea");
});

describe("a decision", () => {
  test("is asked again if what it showed has changed", async () => {
    const me = await node.identity("me");
    const { fieldsOn, send, decide } = await consoleOf(me);
    const path = "/console/decide/limits?daily_max=50&agent_max=3";
    const shown = await fieldsOn(path);
    await me.run("payments.set", { daily_max: 5 });
    expect((await send(path, shown)).headers.get("location")).toContain("changed=1");
    expect(await me.run("payments.show", {})).toMatchObject({ daily_max: 5, agent_max: 0 });
    await decide(path);
    expect(await me.run("payments.show", {})).toMatchObject({ daily_max: 50, agent_max: 3 });
  });

  test("pays nothing over a limit, names the limit, and can decline instead", async () => {
    const [me, seller] = [
      await node.identity("me"),
      await node.identity("seller", selling(service.url, [11])),
    ];
    const { id } = await buy(me, seller, 11);
    const { get, decide } = await consoleOf(me);
    expect(await (await get(`/console/decide/pay?id=${id}`)).text()).toContain("over explicit_max (10)");
    await decide(`/console/decide/pay?id=${id}`);
    expect(await me.run("payments.show", {})).toMatchObject({ spent_today: 0 });
    await decide(`/console/decide/decline?id=${id}`);
    await expect.poll(async () => (await me.run("task.list", { open: true })).tasks, PATIENTLY).toEqual([]);
  });

  test("rejects a held task, cancels an open one, and takes a peer off its list", async () => {
    const me = await node.identity("me", { inbound: { policy: "approve" } });
    const [stranger, friend] = [peerOf(me.url), peerOf(me.url)];
    await me.run("peers.set", { aid: friend.aid, list: "allow" });
    const [held, open] = [await say(stranger, "Let me in"), await say(friend, "Hello")];
    const { decide } = await consoleOf(me);
    await decide(`/console/decide/reject?id=${held.id}`);
    await decide(`/console/decide/cancel?id=${open.id}`);
    await decide(`/console/decide/unlist?aid=${friend.aid}`);
    const states = await Promise.all([held, open].map(({ id }) => me.run("task.get", { id }).then(stateOf)));
    expect(states).toEqual(["rejected", "canceled"]);
    expect((await me.run("peers.list", {})).peers).toEqual([]);
  });
});

test("every link leads to a page under 100 KB with a strict policy, however long the tasks are", async () => {
  const { inbound, modules } = serving("work", service.url);
  const me = await node.identity("me", { inbound: { ...inbound, policy: "open" }, modules });
  const peer = peerOf(me.url);
  await peer.call("work", {});
  const { id } = await say(peer, "<&>".repeat(50_000));
  await me.run("task.message", {
    id,
    text: '"'.repeat(100_000),
    artifacts: [{ parts: [{ text: '"'.repeat(100_000) }] }],
  });
  const { get } = await consoleOf(me);
  const paths = new Set(["/console", "/reference/task.delegate", "/reference/config.show"]);
  for (const path of paths) {
    const response = await get(path);
    const html = await response.text();
    expect(response.status, path).toBe(200);
    if (!response.headers.get("content-type")?.startsWith("text/html")) continue;
    expect(Buffer.byteLength(html), path).toBeLessThan(100_000);
    expect(response.headers.get("content-security-policy"), path).toMatch(
      /^default-src 'none'; script-src 'sha256-/,
    );
    for (const [, link = ""] of html.matchAll(/<a [^>]*href="(\/[^"#]*)/g))
      if (!/^\/(reference\/|api\/)/.test(link)) paths.add(link.replaceAll("&amp;", "&"));
  }
  expect([...paths]).toContain(`/console/task?id=${id}&role=provider`);
});

test.each([
  ["/?cursor=x", 400],
  ["/agents/nobody/", 404],
  ["/reference/task.read", 404],
  ["/assets/constructor", 404],
  ["/console/nothing", 404],
  ["/console/decide/constructor", 404],
  ["/console/task?id=ix_0", 404],
  ["/console/tasks?before=x", 400],
  ["/console/download/proof?seq=-1", 400],
])("%s gets a page that says what is wrong", async (path, status) => {
  const response = await (await consoleOf(await node.identity("me"))).get(path);
  expect([response.status, response.headers.get("x-content-type-options")]).toEqual([status, "nosniff"]);
  expect(await response.text()).toContain("Back to the start");
});
