import { afterAll, expect, test } from "vitest";
import {
  type BackupPage,
  backUpNode,
  checkRestorable,
  declareRestores,
  restoreObjects,
} from "../../src/client/backup.ts";
import { health, identityClient, stateOf, verifyPeer } from "../../src/client/index.ts";
import { createSigner, randomSecret } from "../../src/protocol/crypto.ts";
import { declareRestoration } from "../../src/protocol/restoration.ts";
import { post } from "../market/support.ts";
import { expectBalance, expectBalancedBooks, grant, selling } from "../payments/support.ts";
import { HeldResponses, peerOf, verdictOf } from "../support/calls.ts";
import { verifiedChain } from "../support/evidence.ts";
import { TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";
import { custodianOf, on, restoredFrom, sourceOf } from "./support.ts";

const held = new HeldResponses();
const service = await startService(({ path }, response) =>
  path === "/slow" ? held.open.push(response) : response.end("{}"),
);
const nodes: TestNode[] = [];
afterAll(() => Promise.all([service.stop(), ...nodes.map((node) => node.stop())]));

const kept = async (starting: Promise<TestNode>) => nodes[nodes.push(await starting) - 1] as TestNode;
const backUp = (node: TestNode) => Array.fromAsync(backUpNode(custodianOf(node)));
const restore = async (node: TestNode, pages: BackupPage[], entry?: string) =>
  kept(restoredFrom(pages, (await health(node.origin)).ledger, entry));

test("work in flight ends UNVERIFIED and is not run again, and the ledger is squared with the rest", async () => {
  const node = await kept(TestNode.start());
  const slow = `${service.url}/slow`;
  const payments = { auto_max: 10, explicit_max: 50, daily_max: 100 };
  const seller = await node.identity("seller", selling(slow, [3, 4]));
  const repeatable = await node.identity(
    "repeatable",
    serving("work", slow, { capability: { idempotent: true } }),
  );
  const buyer = await node.identity("buyer", { payments });
  await buyer.run("payees.add", { aid: seller.aid });
  await grant(node, buyer.aid, 100);
  const start = async (to: string, capability: string) => {
    const running = held.open.length;
    const { id } = await buyer.run("task.delegate", { to, capability, wait_ms: 0 });
    await eventually(() => held.open.length).toBe(running + 1);
    return id;
  };
  const [paidMeanwhile, neverEnds, free] = [
    await start(seller.aid, "costs.3"),
    await start(seller.aid, "costs.4"),
    await start(repeatable.aid, "work"),
  ];

  const pages: BackupPage[] = [];
  for await (const page of backUpNode(custodianOf(node))) {
    pages.push(page);
    if (page.object.name !== buyer.aid) continue;
    // Only the ledger is left to read: one call is paid, and a job that the backup lacks places a hold.
    held.open.shift()?.end("{}");
    await expectBalance(node, seller.aid, 3);
    await post(buyer, { reward: 20 });
  }
  const calls = service.received.length;
  const restored = await restore(node, pages);

  await expectBalancedBooks(restored);
  await expectBalance(restored, seller.aid, 3);
  await expectBalance(restored, buyer.aid, 97);
  const ends = [
    [seller, paidMeanwhile],
    [seller, neverEnds],
    [repeatable, free],
    [buyer, neverEnds],
    [buyer, free],
  ] as const;
  for (const [who, id] of ends) {
    await eventually(async () => (await on(restored, who).run("task.get", { id })).metadata).toMatchObject({
      "anet.effect_status": "UNVERIFIED",
      "anet.reason": "restored",
    });
  }
  await eventually(() => restored.sql(seller.aid, "SELECT * FROM jobs WHERE kind = 'endHold'")).toEqual([]);
  expect(service.received).toHaveLength(calls);
});

test("a peer sees a restore as a rollback until the owner declares it, and a declaration excuses nothing later", async () => {
  const [node, far] = await Promise.all([kept(TestNode.start()), kept(TestNode.start())]);
  const provider = await node.identity("provider", serving("work", service.url));
  const witness = await far.identity("witness");
  const call = async (at: TestNode) =>
    stateOf(await witness.run("task.delegate", { to: on(at, provider).url, capability: "work" }));
  const verdictAt = async ({ origin }: TestNode) =>
    (await verifyPeer(witness, identityClient(origin, provider.aid), provider)).verdict;
  await call(node);
  const pages = await backUp(node);
  await call(node);

  const restored = await restore(node, pages);
  const owner = on(restored, provider);
  expect(await verdictAt(restored)).toBe("rolled_back");
  const [waiting] = (await owner.run("restore.undeclared", {})).restores;
  const forged =
    waiting && owner.run("restore.declare", declareRestoration(waiting, createSigner(randomSecret())));
  await expect(forged).rejects.toThrow("not the owner's");
  expect(await declareRestores(owner, provider.ownerKey)).toBe(1);
  expect(await verdictAt(restored)).toBe("restored");
  await verifiedChain(owner);

  const later = await backUp(restored);
  expect(await call(restored)).toBe("completed");
  expect(await verdictAt(await restore(node, later))).toMatch(/rolled_back|rewritten/);
});

test("an interrupted restore serves nothing, even after a restart, and can be run again", async () => {
  const node = await kept(TestNode.start());
  const provider = await node.identity("provider", serving("work", service.url));
  await grant(node, provider.aid, 5);
  const source = sourceOf(await backUp(node));
  const target = await kept(TestNode.start({ POSTERN_LEDGER_ID: (await health(node.origin)).ledger }));
  const custodian = custodianOf(target);
  await expect(restoreObjects(custodian, { ...source, pages: source.pages.slice(0, -1) })).rejects.toThrow(
    "No restore",
  );
  await target.restart();
  await expect(on(target, provider).run("identity.show", {})).rejects.toThrow("being restored");
  await expect(target.identity("another")).rejects.toThrow("being restored");

  // This time all but the hub open, and serve.
  await restoreObjects(custodian, { ...source, contents: source.contents.slice(1) });
  const task = await peerOf(on(target, provider).url).call("work", {});
  await expect(checkRestorable(custodian, source.contents, "another")).rejects.toThrow("in use");
  await checkRestorable(custodian, source.contents, source.backup);
  await restoreObjects(custodian, source);
  await expect(checkRestorable(custodian, source.contents, source.backup)).rejects.toThrow("in use");
  await expectBalance(target, provider.aid, 5);
  expect(verdictOf(await on(target, provider).run("task.get", { id: task.id }))).toBe("OK");
  await expect(restoreObjects(custodian, sourceOf(source.pages))).rejects.toThrow("never overwrites");
  expect(await target.admin.run("node.status", {})).toMatchObject({ identities: 1 });
});

test("an older backup is migrated by later code, and a later one is refused by older code", async () => {
  const [node, older] = await Promise.all([kept(TestNode.start()), kept(TestNode.start())]);
  const provider = await node.identity("provider");
  await provider.run("guests.add", { name: "guest" });
  const later = await restore(node, await backUp(node), "test/backup/later.worker.ts");
  expect(await later.sql(provider.aid, "SELECT later FROM tokens")).toEqual([{ later: "guest" }]);
  await expect(checkRestorable(custodianOf(older), sourceOf(await backUp(later)).contents)).rejects.toThrow(
    "Upgrade the node",
  );
});
