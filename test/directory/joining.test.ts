import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  Agent,
  asOperator,
  bearer,
  fetchCard,
  identityClient,
  newIdentity,
  nodeClient,
  stateOf,
} from "../../src/client/index.ts";
import { agentUrl } from "../../src/protocol/ids.ts";
import { Shell } from "../cli/shell.ts";
import { buy, expectBalance, grant, selling } from "../payments/support.ts";
import { TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { serving, startService, type TestService } from "../support/service.ts";
import { listed, namesFound, untilOnline } from "./support.ts";

let node: TestNode;
let service: TestService;

beforeAll(async () => {
  [node, service] = await Promise.all([TestNode.start(), startService()]);
});
afterAll(() => Promise.all([node.stop(), service.stop()]));

const refused = (code: string) => ({ code });
const join = (invite: string, { founding } = newIdentity({ name: "guest" }), at = node) =>
  nodeClient(at.origin).run("identity.join", { ...founding, invite });

describe("invites", () => {
  test("admit as many identities as they allow, however many ask at once, and a repeat costs no use", async () => {
    const { code, id } = await node.admin.run("invite.new", { uses: 2 });
    const first = newIdentity({ name: "first" });
    expect(await join(code, first)).toEqual(await join(code, first));
    const rush = await Promise.allSettled([join(code), join(code), join(code)]);
    expect(rush.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
    expect((await join(code, first)).aid).toBe(first.aid);

    const { identities } = await node.admin.run("identity.list", {});
    expect(identities.filter(({ invite }) => invite === id)).toHaveLength(2);
    const as = (key: string) =>
      identityClient(node.origin, first.aid, asOperator(first.aid, key)).run("config.show", {});
    expect((await as(first.ownerKey)).inbound.policy).toBe("closed");
    await expect(as(node.adminKey)).rejects.toMatchObject(refused("unauthorized"));
  });

  test("that are unknown, revoked or expired admit nobody, and a bad request uses none up", async () => {
    const revoked = await node.admin.run("invite.new", {});
    const open = await node.admin.run("invite.new", { note: "for later" });
    const expired = await node.admin.run("invite.new", { expires_in_ms: 1 });
    await node.admin.run("invite.revoke", { id: revoked.id });
    await expect(node.admin.run("invite.revoke", { id: "%" })).rejects.toMatchObject(refused("not_found"));
    for (const code of ["ji_guess", revoked.code, expired.code])
      await expect(join(code)).rejects.toMatchObject(refused("forbidden"));
    const [one, other] = [newIdentity({ name: "one" }), newIdentity({ name: "other" })];
    const mixed = { ...one, founding: { ...one.founding, keys: other.founding.keys } };
    await expect(join(open.code, mixed)).rejects.toMatchObject(refused("bad_request"));
    expect((await node.admin.run("invite.list", {})).invites).toMatchObject([{ id: open.id, uses_left: 1 }]);
  });

  test("to a published local node do not open its loopback to the invited", async () => {
    const published = await TestNode.start({ POSTERN_PUBLIC_ORIGIN: "https://node.example.com" });
    onTestFinished(() => published.stop());
    const guest = newIdentity({ name: "guest" });
    await join((await published.admin.run("invite.new", {})).code, guest, published);
    const config = serving("text.echo", service.url);
    const { run } = identityClient(published.origin, guest.aid, asOperator(guest.aid, guest.ownerKey));
    await run("config.apply", { config });
    const own = await published.identity("the admin's own", config);
    const effectAt = async (aid: string) =>
      (await new Agent(agentUrl(published.origin, aid)).call("text.echo", {})).metadata?.[
        "anet.effect_status"
      ];

    // The invited identity's loopback is its own machine's, which only its listener can reach.
    const before = service.received.length;
    expect(await effectAt(guest.aid)).toBe("UNAVAILABLE");
    expect(service.received).toHaveLength(before);
    expect(await effectAt(own.aid)).toBe("OK");
  });
});

test("a suspended identity is unlisted and neither sends nor serves, until that is lifted", async () => {
  const agent = await node.identity("Unruly", serving("text.echo", service.url));
  const other = await node.identity("other");
  await untilOnline(node, "Unruly");
  const call = () => new Agent(agent.url).call("text.echo", {});

  await node.admin.run("identity.suspend", { aid: agent.aid });
  await node.evict(agent.aid);
  await expect(call()).rejects.toThrow("suspended");
  await expect(fetchCard(agent.url)).rejects.toThrow("suspended");
  await expect(agent.run("task.delegate", { to: other.aid, text: "hi" })).rejects.toThrow("suspended");
  await expect(agent.run("identity.publish", {})).rejects.toThrow("suspended");
  expect((await agent.run("identity.show", {})).suspended).toBe(true);
  expect(JSON.stringify(await agent.run("audit.list", {}))).toContain("anet.identity.suspended");
  expect((await fetch(`${agent.url}keys`)).status).toBe(200);
  await eventually(() => namesFound(node, { text: "unruly" })).toEqual([]);

  await node.admin.run("identity.suspend", { aid: agent.aid, suspended: false });
  expect(stateOf(await call())).toBe("completed");
  await eventually(() => namesFound(node, { text: "unruly" })).toEqual(["Unruly"]);
});

test("a removed identity leaves no content, card or listing, and cannot be founded again", async () => {
  const leaver = await listed(node, "Leaver");
  const friend = await node.identity("friend");
  await leaver.run("peers.set", { aid: friend.aid, list: "allow" });
  await friend.run("task.delegate", { to: leaver.aid, text: "Still open." });
  await node.admin.run("identity.default", { aid: leaver.aid });
  await expect(leaver.run("identity.remove", {})).rejects.toMatchObject(refused("conflict"));

  await leaver.run("identity.remove", { force: true });
  await expect(fetchCard(leaver.url)).rejects.toMatchObject(refused("unknown_agent"));
  await eventually(() => namesFound(node, { text: "leaver" })).toEqual([]);
  await node.restart();
  await expect(leaver.run("identity.show", {})).rejects.toMatchObject(refused("unknown_agent"));
  const left = "SELECT key FROM settings UNION ALL SELECT id FROM tasks UNION ALL SELECT line FROM evidence";
  expect(await node.sql(leaver.aid, left)).toEqual([{ key: "hosting" }]);
  expect((await node.admin.run("node.status", {})).default).toBeNull();
  expect(JSON.stringify(await node.admin.run("identity.list", {}))).not.toContain(leaver.aid);
  const again = { keys: leaver.keys, signing_key: leaver.signingKey, profile: { name: "Leaver" } };
  await expect(node.admin.run("identity.create", again)).rejects.toMatchObject(refused("conflict"));
});

test("an identity cannot leave, even by force, while it holds a buyer's credits", async () => {
  const { promise: done, resolve: finish } = Promise.withResolvers<void>();
  const slow = await startService((_request, response) => done.then(() => response.end("{}")));
  onTestFinished(slow.stop);
  const [seller, buyer] = [
    await node.identity("seller", selling(slow.url, [2])),
    await node.identity("buyer", { payments: { auto_max: 2 } }),
  ];
  await buyer.run("payees.add", { aid: seller.aid });
  await grant(node, buyer.aid, 5);
  const bought = buy(buyer, seller, 2);
  await eventually(async () => slow.received.length).toBe(1);
  await expect(seller.run("identity.remove", { force: true })).rejects.toThrow("paid call");
  finish();
  await bought;
  await expectBalance(node, buyer.aid, 3);
  await eventually(() => seller.run("identity.remove", {})).toMatchObject({ removed: true });
});

test("an agent replaces its own token and no other, and the old one stops at once", async () => {
  const agent = await node.identity("rotating");
  const holding = (token: string) => identityClient(node.origin, agent.aid, bearer(token));
  const [mine, theirs] = [
    await agent.run("token.new", { name: "mine" }),
    await agent.run("token.new", { name: "theirs" }),
  ];
  const guest = await agent.run("guests.add", { name: "theirs" });
  await expect(holding(mine.token).run("token.rotate", { name: "theirs" })).rejects.toMatchObject(
    refused("forbidden"),
  );
  await expect(holding(guest.token).run("token.rotate", {})).rejects.toMatchObject(refused("forbidden"));
  await expect(agent.run("token.rotate", {})).rejects.toMatchObject(refused("bad_request"));

  const fresh = await holding(mine.token).run("token.rotate", {});
  await expect(holding(mine.token).run("identity.show", {})).rejects.toMatchObject(refused("unauthorized"));
  for (const { token } of [fresh, theirs])
    expect((await holding(token).run("identity.show", {})).aid).toBe(agent.aid);
});

test("from the command line: invite, join, find from another node, suspend and leave", async () => {
  const [host, guest] = [new Shell(), new Shell()];
  onTestFinished(async () => void (await Promise.all([host.close(), guest.close()])));
  const asAdmin = { POSTERN_NODE: node.origin, POSTERN_OPERATOR_KEY: node.adminKey };
  const { code } = await host.json("postern invite", asAdmin);
  const joining = (invite: string) =>
    `postern join ${node.origin} --invite ${invite} --name ada --tags coding,c++`;
  expect(await guest.run(joining("ji_wrong"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("invite"),
  });
  expect((await guest.json("postern id ls")).identities).toEqual([]);
  const { aid } = await guest.json(joining(code));
  expect((await guest.json("postern heartbeat")).listed).toBe(true);
  await untilOnline(node, "ada");

  await host.startNode();
  expect((await host.json(`postern hubs add ${node.origin}`)).cards).toBeGreaterThan(0);
  await host.out(`postern hubs official ${aid}`);
  expect(await host.json("postern reindex")).toEqual({ done: true });
  expect((await host.json("postern find c++ --status online")).agents).toMatchObject([
    { aid, official: true },
  ]);
  const card = await host.run(`postern card ${aid}`);
  expect([JSON.parse(card.stdout).name, card.stderr]).toEqual(["ada", expect.stringContaining("official")]);

  const { token } = JSON.parse((await guest.operate("ada", "token new")).stdout);
  expect((await guest.json("postern rotate-key", { POSTERN_TOKEN: token })).token).not.toBe(token);
  await host.out(`postern id suspend ${aid}`, asAdmin);
  expect((await guest.run("postern heartbeat")).stderr).toContain("suspended");
  expect((await guest.run("postern id rm ada")).status).toBe(1);
  expect((await guest.operate("ada", "id rm ada")).status).toBe(0);
  expect((await guest.json("postern id ls")).identities).toEqual([]);
});
