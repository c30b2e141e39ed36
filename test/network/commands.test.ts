// Two operators, each with a home and a node of their own, at the command line.
import { cpSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Agent, identityClient, newPrivateKey, rotateKeys } from "../../src/client/index.ts";
import { DAY_MS } from "../../src/protocol/time.ts";
import { Shell } from "../cli/shell.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { startStockServer } from "./stock-server.ts";
import { allow, PATIENT, textsOf } from "./support.ts";

let here: TestNode;
let there: TestNode;
let service: TestService;
const shells: Shell[] = [];

beforeAll(async () => {
  [here, there, service] = await Promise.all([TestNode.start(), TestNode.start(), startService()]);
});

afterAll(async () => {
  await Promise.all([here.stop(), there.stop(), service.stop()]);
  for (const { dir } of shells) rmSync(dir, { recursive: true });
  expect([...here.logs, ...there.logs]).toEqual([]);
});

/** An identity, and a shell whose home holds it as "me". */
async function operator(node: TestNode, config = {}): Promise<TestIdentity & { sh: Shell }> {
  const identity = await node.identity("me", config);
  const sh = new Shell();
  shells.push(sh);
  await sh.out('mkdir -p -m 700 "$POSTERN_HOME/ids/me"');
  sh.write("home/settings.json", { identity: "me" });
  sh.write("home/ids/me/identity.json", { aid: identity.aid, node: node.origin });
  sh.write("home/ids/me/owner.key", identity.ownerKey);
  return { ...identity, sh };
}

describe.each(["one node", "two nodes"])("on %s", (where) => {
  test("listed peers exchange a task, and a shorter retention then deletes its content only", async () => {
    const [requester, provider] = await Promise.all([
      operator(here),
      operator(where === "one node" ? here : there),
    ]);
    const refused = await requester.sh.run(`postern delegate ${provider.url} "Summarise: sealed envelopes."`);
    expect(refused.status).toBe(1);
    expect(refused.stderr).toContain(`postern peers allow ${requester.aid}`);

    const [allowed] = await Promise.all([
      provider.sh.onTerminal(`postern peers allow ${requester.aid}`, "yes\n"),
      requester.sh.operate("me", `peers allow ${provider.url} --name bob`),
    ]);
    expect(allowed.stdout).toContain(`Add unnamed (${requester.aid}) to the allow list`);
    const { id } = await requester.sh.json(
      'postern delegate bob "Summarise: sealed envelopes." --deliver-within 5m',
    );
    expect((await provider.sh.json("postern inbox --pending")).inbox).toMatchObject([
      { interaction_id: id, requester: requester.aid, state: "submitted", trust: "peer" },
    ]);
    await provider.sh.out(`postern message ${id} "Nobody reads them." && postern end ${id}`);
    await requester.run("task.wait", { id });
    const [ended] = (await requester.sh.json("postern task list --peer bob")).tasks;
    expect(textsOf(ended)).toEqual(["Summarise: sealed envelopes.", "Nobody reads them."]);
    const shown = await requester.sh.onTerminal(`postern task get ${id}`);
    expect(shown.stdout).toContain(`bob (${provider.aid})`);

    expect((await requester.sh.onTerminal("postern retention")).stdout).toContain(
      "Task content retention is 30 days, counted from when a task ends (public calls: 7 days).",
    );
    const recent = await requester.run("task.delegate", { to: "bob", text: "Keep this." });
    await requester.run("task.cancel", { id: recent.id });
    await here.sql(
      requester.aid,
      `UPDATE tasks SET kept_since = kept_since - ${8 * DAY_MS} WHERE id = '${id}'`,
    );
    const set = (typed: string) => requester.sh.onTerminal("postern retention set 7d", typed);
    const declined = await set("yes\nno\n");
    expect([declined.status, (await requester.run("config.show", {})).content_retention]).toEqual([1, "30d"]);
    expect(declined.stdout).toContain("This deletes the content of 1 ended task");
    expect((await set("yes\nyes\n")).stdout).toContain("Task content retention is now 7 days");

    const read = (who: TestIdentity, id: string) => who.run("task.get", { id });
    await expect.poll(async () => (await read(requester, id)).history, PATIENT).toBeUndefined();
    const { metadata } = await read(requester, id);
    expect(metadata).toMatchObject({
      "anet.content_deleted": true,
      "anet.receipt": ended.metadata["anet.receipt"],
    });
    expect(metadata).not.toHaveProperty(["anet.salts"]);
    expect(textsOf(await read(requester, recent.id))).toEqual(["Keep this."]);
    expect(textsOf(await read(provider, id))).toHaveLength(2);
    expect(await requester.sh.json("postern verify --peer bob")).toMatchObject({
      verified: true,
      receipts: 2,
    });
  });
});

test("the operator reads a held task before approving it, and rejects another", async () => {
  const [host, stranger] = await Promise.all([
    operator(here, { inbound: { policy: "approve" } }),
    there.identity("stranger"),
  ]);
  const send = async (text: string) => (await stranger.run("task.delegate", { to: host.url, text })).id;
  const [good, bad] = [await send("Please \u001b[2J review."), await send("Spam.")];
  expect((await host.sh.json("postern inbound list")).pending).toMatchObject([{ id: good }, { id: bad }]);
  const { stdout } = await host.sh.onTerminal(
    `postern inbound approve ${good} && postern inbound reject ${bad}`,
    "yes\n",
  );
  expect(stdout).toContain("│ Please \\u001b[2J review.");
  expect((await host.run("task.list", { open: true })).tasks).toMatchObject([{ id: good }]);
  expect((await stranger.run("task.wait", { id: bad })).metadata?.["anet.reason"]).toBe("not_approved");
});

test("a stock server is named, with a token from a file that only its owner can read", async () => {
  const [{ sh }, stock] = await Promise.all([
    operator(here),
    startStockServer("1.0", "a-token-of-some-length"),
  ]);
  sh.write("shared", "a-token-of-some-length\n", 0o644);
  sh.write("token", "\uFEFFa-token-of-some-length\r\n");
  const add = (file: string) =>
    sh.operate("me", `peers allow ${stock.url} --name stock --token-file ${file}`);
  expect((await add("shared")).stderr).toContain("chmod 600");
  await add("token");
  expect(textsOf(await sh.json("postern delegate stock ping"))).toEqual(["ping", "pong"]);
  expect((await sh.json("postern audit --peer stock --type anet.result")).records).toHaveLength(1);
  await stock.stop();
});

test("id rotate replaces both keys, and finishes a run whose answer was lost", async () => {
  const me = await operator(here);
  const keyFile = (name: string) => join(me.sh.home, "ids/me", name);
  const next = newPrivateKey();
  me.sh.write("home/ids/me/owner.next.key", next);
  await rotateKeys(me, me.ownerKey, next);
  expect((await me.sh.run("postern id show")).stderr).toContain("id rotate --owner");
  expect(await me.sh.json("postern id rotate --owner")).toMatchObject({ resumed: true });

  expect((await me.sh.onTerminal("postern id rotate --owner", "yes\n")).status).toBe(0);
  expect(readFileSync(keyFile("owner.key"), "utf8")).not.toContain(next);
  expect(existsSync(keyFile("owner.next.key"))).toBe(false);
  expect(await me.sh.json("postern id show")).toMatchObject({ aid: me.aid, key_events: 3 });
});

test("a proof shows one record and no other, and no longer holds once it is changed", async () => {
  const [me, first, second] = await Promise.all([
    operator(here),
    here.identity("first"),
    here.identity("second"),
  ]);
  await allow(me, first);
  await allow(me, second);
  const proof = await me.sh.out("postern audit --prove 1 | tee proof.json");
  expect(proof).not.toContain(second.aid);
  expect(await me.sh.json("postern verify --proof proof.json")).toMatchObject({
    aid: me.aid,
    record: { seq: 1, data: { peer: first.aid } },
  });
  me.sh.write("forged.json", proof.replace(first.aid, second.aid));
  expect(await me.sh.run("postern verify --proof forged.json")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("This is not record 1"),
  });
});

test("verify --peer names a provider that was rolled back, and one that has written on since", async () => {
  const [me, provider] = await Promise.all([
    operator(here),
    there.identity("provider", serving("echo", service.url)),
  ]);
  const call = () => me.run("task.delegate", { to: provider.url, capability: "echo" });
  const whileStopped = async (act: () => void) => {
    await there.kill();
    act();
    await there.resume();
  };
  const backup = join(me.sh.dir, "backup");
  await call();
  await whileStopped(() => cpSync(there.stateDir, backup, { recursive: true }));
  const lost = await call();
  await whileStopped(() => {
    rmSync(there.stateDir, { recursive: true });
    cpSync(backup, there.stateDir, { recursive: true });
  });

  const expectVerdict = async (verdict: string, words: string) => {
    const { status, stdout, stderr } = await me.sh.run(`postern verify --peer ${provider.aid}`);
    expect(JSON.parse(stdout)).toMatchObject({ verified: false, verdict, contradicted: [{ task: lost.id }] });
    expect([status, stderr]).toEqual([1, expect.stringContaining(words)]);
  };
  await expectVerdict("rolled_back", "was rolled back");
  await call();
  await call();
  await expectVerdict("rewritten", "was rewritten");
});

test("a consistency proof needs one of the identity's receipts, and writes nothing", async () => {
  const config = serving("echo", service.url);
  const [provider, other] = await Promise.all([
    here.identity("provider", config),
    here.identity("other", config),
  ]);
  const receiptOf = async ({ url }: TestIdentity) =>
    String((await new Agent(url).call("echo", {})).metadata?.["anet.receipt"]);
  const [own, foreign] = [await receiptOf(provider), await receiptOf(other)];
  const changes = () => here.sql(provider.aid, "SELECT total_changes() AS changes");
  const before = await changes();
  const ask = (receipt: string) =>
    identityClient(here.origin, provider.aid).run("audit.consistency", { receipt, sizes: [1, 999] });
  await expect(ask(foreign)).rejects.toMatchObject({ code: "forbidden" });
  expect((await ask(own)).proofs).toEqual([expect.any(Array), null]);
  await provider.run("audit.consistency", { receipt: own, sizes: [1] });
  expect(await changes()).toEqual(before);
});
