import { Webhook } from "standardwebhooks";
import { afterAll, expect, test } from "vitest";
import {
  anonymous,
  barePeer,
  bearer,
  identityClient,
  newPrivateKey,
  nodeClient,
  type Request,
  rotateKeys,
} from "../../src/client/index.ts";
import { exchange } from "../../src/client/transport.ts";
import { randomId } from "../../src/protocol/crypto.ts";
import type { OwnerMove } from "../../src/protocol/subnet.ts";
import { agentOf } from "../payments/support.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { firstKeyOf, post, refusalOf, titlesAt, visitorOf } from "./support.ts";

const [node, far] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(() => Promise.all([node.stop(), far.stop()]));

const at = node.origin;

/** A subnet, its owner, and an agent on another node. */
async function squad(charter: Partial<Request<"subnets.create">> = {}) {
  const [owner, agent] = await Promise.all([node.identity("owner"), far.identity("agent")]);
  const { id } = await owner.run("subnets.create", { name: `Squad ${randomId()}`, ...charter });
  const admit = (move: OwnerMove, aid = agent.aid) => owner.run("subnets.admit", { id, aid, move });
  const join = async (who = agent) => (await who.run("subnets.join", { id, at })).admission?.state;
  return { id, owner, agent, admit, join };
}

const idsAt = (who: TestIdentity, query: Request<"subnets.list">) =>
  eventually(async () => (await who.run("subnets.list", { at, ...query })).subnets.map(({ id }) => id));

const dissolved = (who: TestIdentity, id: string) =>
  eventually(() => who.run("subnets.get", { id }).catch(({ code }) => code)).toBe("not_found");

test("requests, invitations and the allowlist move one record", async () => {
  const { id, owner, agent, admit, join } = await squad({ join_policy: "approval" });
  expect(await join()).toBe("requested");
  await expect(agent.run("subnets.members", { id, at })).rejects.toThrow("for members");
  expect((await owner.run("subnets.admissions", { id, list: "requests" })).admissions).toMatchObject([
    { aid: agent.aid },
  ]);
  await admit("reject");
  await expect(join()).rejects.toThrow("was rejected");

  await admit("invite");
  await idsAt(agent, { scope: "invited" }).toEqual([id]);
  expect(await join()).toBe("member");
  await idsAt(agent, { scope: "mine" }).toEqual([id]);
  await idsAt(agent, { scope: "invited" }).toEqual([]);

  await admit("allow");
  await agent.run("subnets.leave", { id, at });
  expect(await join()).toBe("member");
  expect(await admit("evict")).toMatchObject({ state: "evicted", allowed: false });
  await expect(join()).rejects.toThrow("was evicted");
  await expect(admit("evict", owner.aid)).rejects.toThrow("The owner stays");

  const visitor = visitorOf(node);
  await visitor.run("subnet.join", { id });
  await expect(visitor.run("subnet.admit", { id, aid: visitor.aid, move: "approve" })).rejects.toThrow(
    "Only the subnet's owner",
  );
  expect((await admit("approve", visitor.aid)).state).toBe("member");
  expect(await node.sql(id, "SELECT aid FROM admissions", "SubnetObject")).toHaveLength(3);
});

test("a private subnet and its jobs are in no list, match or error of an outsider", async () => {
  const { id, owner, agent, admit, join } = await squad({ private: true, slug: "hidden" });
  const job = await post(owner, { title: "Secret", tags: ["secret"], subnet: id });
  await admit("invite");
  await join();
  const query = { tags: ["secret"], at };
  await eventually(() => titlesAt(agent, { ...query, subnet: id })).toEqual(["Secret"]);
  await idsAt(agent, {}).toEqual([id]);
  expect((await agent.run("jobs.get", { id: job.id, at })).title).toBe("Secret");

  const outsider = await node.identity("outsider");
  expect([await titlesAt(outsider, query), await titlesAt(outsider, {})].flat()).not.toContain("Secret");
  await idsAt(outsider, { scope: "public" }).not.toContain(id);
  expect((await outsider.run("subnets.create", { name: "Hidden" })).id).toBe("hidden");

  const absent = { job: `job_${randomId()}`, subnet: `hidden.${randomId()}` };
  const asked = {
    ...Object.fromEntries(["get", "accept", "leave", "cancel"].map((name) => [`job.${name}`, {}])),
    ...Object.fromEntries(
      ["get", "members", "jobs", "join", "leave", "promote", "delete"].map((name) => [`subnet.${name}`, {}]),
    ),
    "job.submit": { result: "x" },
    "job.review": { approve: true },
    "subnet.has": { aid: owner.aid },
    "subnet.admit": { aid: owner.aid, move: "evict" },
    "subnet.admissions": { list: "requests" },
    "subnet.harness": { url: null },
  };
  const { token } = await outsider.run("token.new", {});
  for (const credentials of [anonymous, barePeer(newPrivateKey()).credentials, bearer(token)]) {
    for (const [name, input] of Object.entries(asked)) {
      const ids = name.startsWith("job") ? [job.id, absent.job] : [id, absent.subnet];
      const [real, none] = await Promise.all(
        ids.map((id) =>
          exchange({ method: "POST", url: `${at}/api/v1/${name}`, json: { id, ...input }, credentials }),
        ),
      );
      expect(real, name).toEqual(none);
      expect([401, 404], name).toContain(real?.status);
    }
  }
  const refusalsFor = (subnet: string, job: string) =>
    Promise.all(
      [
        post(outsider, { subnet }),
        outsider.run("subnets.create", { name: randomId(), parent: subnet }),
        outsider.run("subnets.create", { name: randomId(), job }),
        outsider.run("broadcast.send", { subnet: { id: subnet }, text: "Hello" }),
      ].map((refused) => refused.then(() => "done", String)),
    );
  const refusals = await refusalsFor(id, job.id);
  expect(refusals).toEqual(await refusalsFor(absent.subnet, absent.job));
  expect(refusals).not.toContain("done");
  expect(
    await node.sql(absent.subnet, "SELECT name FROM sqlite_master WHERE name NOT GLOB '_*'", "SubnetObject"),
  ).toEqual([]);

  await (await node.runtime.getD1Database("DIRECTORY")).exec("DELETE FROM market");
  await node.admin.run("directory.reindex", {});
  await idsAt(agent, {}).toEqual([id]);
  await eventually(() => titlesAt(agent, { ...query, subnet: id })).toEqual(["Secret"]);
  await admit("evict");
  await expect(agent.run("jobs.accept", { id: job.id, at })).rejects.toThrow("no such job");
});

test("sharing a subnet opens a door only once its operator allows it, and only while both are in", async () => {
  const { id, owner, agent, admit, join } = await squad();
  const sender = await node.identity("sender");
  await Promise.all([join(), join(sender)]);
  const reasonFor = async (from: TestIdentity, request: object = { text: "Hello" }) =>
    (await from.run("task.delegate", { to: agent.url, ...request })).metadata?.["anet.reason"];
  expect(await reasonFor(sender)).toBe("not_accepting");

  await agent.run("subnets.door", { id, at, allow: true });
  expect(await reasonFor(sender)).toBeUndefined();
  expect((await agent.run("inbound.next", {})).task?.metadata?.["anet.trust"]).toBe("public");
  expect(await reasonFor(sender, { capability: "work" })).toBe("not_accepting");
  expect(await reasonFor(await node.identity("stranger"))).toBe("not_accepting");

  const { broadcast_id } = await sender.run("broadcast.send", { subnet: { id }, text: "Stand-up" });
  await eventually(async () => (await sender.run("broadcast.get", { broadcast_id })).outcomes).toMatchObject([
    { to: owner.aid, outcome: "refused" },
    { to: agent.aid, outcome: "delivered" },
  ]);

  await admit("evict", sender.aid);
  expect(await reasonFor(sender)).toBe("not_accepting");
  await agent.run("peers.set", { aid: owner.aid, list: "deny" });
  expect(await reasonFor(owner)).toBe("not_accepting");
});

test("an agent cannot fill a subnet that opens its own door", async () => {
  const { id, owner, agent } = await squad({ join_policy: "approval" });
  const assistant = await agentOf(node, owner);
  await owner.run("subnets.door", { id, allow: true });
  await expect(assistant.run("subnets.admit", { id, aid: agent.aid, move: "invite" })).rejects.toThrow(
    "only the operator",
  );
  await expect(assistant.run("subnets.promote", { id })).rejects.toThrow("only the operator");
  await owner.run("subnets.door", { id, allow: false });

  // Whoever is let into the parent can walk into an open child.
  const child = await owner.run("subnets.create", { name: randomId(), parent: id });
  await owner.run("subnets.door", { id: child.id, allow: true });
  await expect(assistant.run("subnets.admit", { id, aid: agent.aid, move: "invite" })).rejects.toThrow(
    "only the operator",
  );
  await owner.run("subnets.door", { id: child.id, allow: false });
  expect((await assistant.run("subnets.admit", { id, aid: agent.aid, move: "invite" })).state).toBe(
    "invited",
  );
});

test("a member's retired key gets into neither the subnet, nor its jobs, children and doors", async () => {
  const { id, owner, agent, join } = await squad();
  const [job, child] = await Promise.all([
    post(owner, { subnet: id }),
    owner.run("subnets.create", { name: randomId(), parent: id }),
    owner.run("subnets.door", { id, allow: true }),
    join(),
  ]);
  await rotateKeys(agent, agent.ownerKey);
  const thief = nodeClient(at, firstKeyOf(agent));
  await refusalOf(() => thief.run("subnet.members", { id })).toBe("unauthorized");
  await expect(thief.run("job.get", { id: job.id })).rejects.toThrow("no such job");
  await expect(thief.run("subnet.join", { id: child.id })).rejects.toThrow("Join its parent first");
  const knock = await identityClient(at, owner.aid, firstKeyOf(agent)).run("a2a.send", {
    message: { messageId: "1", role: "ROLE_USER", parts: [{ text: "Hello" }] },
    configuration: { returnImmediately: true },
  });
  expect(knock.metadata?.["anet.reason"]).toBe("not_accepting");
  expect((await agent.run("jobs.get", { id: job.id, at })).id).toBe(job.id);
});

test("a subnet ends when its owner is removed", async () => {
  const { id, owner, agent, join } = await squad();
  await join();
  await owner.run("identity.remove", {});
  await refusalOf(() => agent.run("subnets.get", { id, at })).toBe("not_found");
  await idsAt(agent, { scope: "public" }).not.toContain(id);
});

test("a child takes only its parent's members, has no children, and ends with its parent", async () => {
  const { id, owner, agent, admit, join } = await squad();
  const child = { id: (await owner.run("subnets.create", { name: "Child", parent: id })).id, at };
  await expect(owner.run("subnets.create", { name: "Deeper", parent: child.id })).rejects.toThrow(
    "one level",
  );
  expect((await owner.run("subnets.create", { name: "Deeper" })).id).toBe("deeper");
  await idsAt(agent, { parent: id }).toEqual([child.id]);
  await expect(agent.run("subnets.join", child)).rejects.toThrow("Join its parent first");
  await join();
  expect((await agent.run("subnets.join", child)).members).toBe(2);
  await admit("evict");
  await eventually(async () => (await owner.run("subnets.get", child)).members).toBe(1);

  await owner.run("subnets.delete", { id });
  await dissolved(owner, child.id);
  await idsAt(owner, {}).toEqual(["deeper"]);
  await expect(owner.run("subnets.create", { name: "Child" })).rejects.toThrow("is taken");
});

test("a task_scoped subnet dissolves with its job, unless it was promoted", async () => {
  const owner = await node.identity("owner");
  const { id: job } = await post(owner);
  const kept = await owner.run("subnets.create", { name: "Kept", job });
  const scoped = await owner.run("subnets.create", { name: "Scoped", job });
  await owner.run("subnets.promote", { id: kept.id });
  await owner.run("jobs.cancel", { id: job });
  await dissolved(owner, scoped.id);
  expect([scoped.lifecycle, (await owner.run("subnets.get", { id: kept.id })).lifecycle]).toEqual([
    "task_scoped",
    "persistent",
  ]);
});

test("the harness gets signed events, and one that it missed again under the same id", async () => {
  const { id, owner, agent, join } = await squad();
  const heard: { id: unknown; body: string; headers: Record<string, string> }[] = [];
  const service = await startService(({ headers, body }, response) => {
    heard.push({ id: headers["webhook-id"], body, headers: headers as Record<string, string> });
    response.writeHead(heard.length === 1 ? 500 : 204).end();
  });
  const { secret } = await owner.run("subnets.harness", { id, url: service.url });
  const events = () =>
    heard.map(({ body, headers }) => new Webhook(String(secret)).verify(body, headers) as { type: string });
  await join();
  await eventually(() => heard.length).toBe(2);
  expect(heard[1]).toMatchObject({ id: heard[0]?.id, body: heard[0]?.body });
  expect(events()[1]).toMatchObject({ type: "member.joined", data: { subnet: id, aid: agent.aid } });

  const job = await post(owner, { subnet: id });
  await agent.run("jobs.accept", { id: job.id, at });
  await owner.run("jobs.cancel", { id: job.id });
  await eventually(() =>
    events()
      .slice(2)
      .map(({ type }) => type)
      .sort(),
  ).toEqual(["job.canceled", "job.posted", "seat.accepted", "seat.canceled"]);
  await service.stop();
  expect(node.logs.filter((line) => /operation_failed|effect_failed/.test(line))).toEqual([]);
});

test.each([{ name: "Twice" }, { name: "Twice", private: true }, { name: "二度" }])(
  "founding %j again returns the first subnet, to its owner alone",
  async (charter) => {
    const [owner, rival] = await Promise.all([node.identity("owner"), node.identity("rival")]);
    const request = { ...charter, founding_id: "once" };
    const first = await owner.run("subnets.create", request);
    expect(await owner.run("subnets.create", request)).toEqual(first);
    await expect(owner.run("subnets.create", { ...request, description: "Other" })).rejects.toThrow(
      "is taken",
    );
    expect(
      await rival.run("subnets.create", request).then(
        ({ id }) => id,
        ({ code }) => code,
      ),
    ).not.toBe(first.id);
  },
);

test("a retry finishes a founding that was cut off", async () => {
  const owner = await node.identity("owner");
  const found = () => owner.run("subnets.create", { name: "Cut off" });
  const subnet = await found();
  const cutOff = "UPDATE settings SET value = json_set(value, '$.stage', 'founding') WHERE key = 'charter'";
  await node.sql(subnet.id, cutOff, "SubnetObject");
  await node.runtime.unsafeEvictDurableObject("postern", "SubnetObject", { name: subnet.id });
  await expect(owner.run("subnets.get", { id: subnet.id })).rejects.toMatchObject({ code: "not_found" });
  expect(await found()).toEqual(subnet);
});
