import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { signedAs } from "../../src/client/credentials.ts";
import {
  barePeer,
  hopReceiptOf,
  identityClient,
  newPrivateKey,
  nodeClient,
  rotateKeys,
} from "../../src/client/index.ts";
import { MAX_AUDIENCE } from "../../src/operations/messaging.ts";
import { recode } from "../../src/protocol/bytes.ts";
import { createSigner, randomId } from "../../src/protocol/crypto.ts";
import { verifyKeyHistory } from "../../src/protocol/key-history.ts";
import { reviewStatements } from "../../src/protocol/review.ts";
import { MockHub } from "../directory/mock-hub.ts";
import { follow, listed, namesFound, nextPull, queryDirectory } from "../directory/support.ts";
import { firstKeyOf } from "../market/support.ts";
import { GENEROUS, rowsOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { eventually } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";

const [node, other, service] = await Promise.all([TestNode.start(), TestNode.start(), startService()]);
afterAll(() => Promise.all([node.stop(), other.stop(), service.stop()]));

/** Waits until the identity has nothing left to do, and checks that the request then changes no row. */
async function expectNoWrite({ aid }: TestIdentity, request: () => Promise<unknown>) {
  await eventually(() => node.sql(aid, "SELECT 1 FROM jobs WHERE kind = 'list'")).toEqual([]);
  const before = await rowsOf(node, aid);
  await request();
  expect(await rowsOf(node, aid)).toEqual(before);
}

const refusal = (request: () => Promise<unknown>, why: string) => () =>
  expect(request()).rejects.toThrow(why);

describe("follows", () => {
  const stranger = ({ aid }: TestIdentity) => {
    const { run } = identityClient(node.origin, aid, barePeer(newPrivateKey()).credentials);
    return (following = true) => run("follow.notice", { following });
  };

  test("are kept on both sides across nodes, and a broadcast reaches the followers whose doors are open", async () => {
    const open = { inbound: { policy: "open" } };
    const [star, far, near, closed] = await Promise.all([
      listed(node, "star"),
      other.identity("far", open),
      node.identity("near", open),
      node.identity("closed"),
    ]);
    for (const fan of [far, far, near, closed]) await fan.run("follow.add", { agent: star.url });
    expect((await far.run("follow.list", {})).following).toMatchObject([{ aid: star.aid }]);
    const page = await star.run("follow.followers", { limit: 2 });
    const rest = await star.run("follow.followers", { before: page.next });
    expect([...page.followers, ...rest.followers].map(({ aid }) => aid)).toEqual([
      closed.aid,
      near.aid,
      far.aid,
    ]);

    const { broadcast_id } = await star.run("broadcast.send", { followers: true, text: "News." });
    await eventually(() => star.run("broadcast.get", { broadcast_id })).toMatchObject({
      counts: { delivered: 2, refused: 1 },
    });
    expect((await far.run("inbox.list", {})).messages).toMatchObject([{ from: star.aid }]);

    await far.run("follow.remove", { agent: star.aid });
    await star.run("peers.set", { aid: near.aid, list: "deny" });
    expect((await far.run("follow.list", {})).following).toEqual([]);
    expect((await star.run("follow.followers", {})).followers).toMatchObject([{ aid: closed.aid }]);
    await expect(star.run("follow.add", { agent: star.aid })).rejects.toThrow("itself");
  });

  test("cannot be ended or sent elsewhere by a key that the follower has retired", async () => {
    const [star, fan] = await Promise.all([listed(node, "idol"), other.identity("fan")]);
    await fan.run("follow.add", { agent: star.url });
    await rotateKeys(fan, fan.ownerKey);
    await eventually(() => star.run("peers.resolve", { agent: fan.aid })).toHaveProperty("keys");
    await expect(
      identityClient(node.origin, star.aid, firstKeyOf(fan)).run("follow.notice", { following: false }),
    ).rejects.toMatchObject({ code: "unauthorized" });
  });

  test("of strangers need a listed identity, are bounded, and write nothing when refused or repeated", async () => {
    const star = await node.identity("quiet", { inbound: { strangers_per_day: 2 } });
    const fan = stranger(star);
    await expectNoWrite(star, refusal(fan, "takes no follows"));
    await star.run("identity.publish", {});
    await expectNoWrite(star, () => fan(false));
    await fan();
    await expectNoWrite(star, fan);
    await node.sql(
      star.aid,
      `WITH RECURSIVE each(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM each WHERE n < ${MAX_AUDIENCE})
       INSERT INTO follows (side, aid, since) SELECT 'follower', n, 0 FROM each`,
    );
    await expectNoWrite(star, refusal(stranger(star), "as many followers"));
    for (const following of [false, true, false]) await fan(following);
    await expectNoWrite(star, refusal(fan, "today"));
  });
});

describe("reviews", () => {
  const newProvider = (skill = `work.${randomId()}`, name = "provider") =>
    node
      .identity(name, serving(skill, service.url, { limits: GENEROUS }))
      .then((identity) => ({ ...identity, skill }));
  type Provider = Awaited<ReturnType<typeof newProvider>>;

  const call = (who: TestIdentity, { url, skill }: Provider) =>
    who.run("task.delegate", { to: url, capability: skill });
  const rate = async (who: TestIdentity, provider: Provider, rating: number) =>
    who.run("review.write", { id: (await call(who, provider)).id, rating });
  const ratingsAt = (at: TestNode, { skill }: Provider) =>
    eventually(async () => (await nodeClient(at.origin).run("directory.find", { skill })).agents[0]?.reviews);

  const signerOf = ({ keys, signingKey }: TestIdentity) => ({
    history: verifyKeyHistory(keys),
    signer: createSigner(signingKey),
  });
  function sign(who: TestIdentity, receipt: unknown, rating = 1, iss = who.aid) {
    const { history, signer } = signerOf(who);
    return reviewStatements.signer(history, signer)({ iss, iat: 1, rating, receipt: String(receipt) });
  }
  function altered(jws: string, change: object): string {
    const [header, payload = "", signature] = jws.split(".");
    const claims = { ...JSON.parse(recode(payload, "base64url", "utf8")), ...change };
    return [header, recode(JSON.stringify(claims), "utf8", "base64url"), signature].join(".");
  }

  /** A genuine review, and every way of faking one, each with who would bring it. */
  async function forgeries(provider: Provider) {
    const [customer, thief] = await Promise.all([other.identity("customer"), other.identity("thief")]);
    const receipt = String((await call(customer, provider)).metadata?.["anet.receipt"]);
    const own = (await call(provider, provider)).metadata?.["anet.receipt"];
    const elsewhere = (await call(thief, await newProvider())).metadata?.["anet.receipt"];
    const genuine = sign(customer, receipt, 4);
    const forged: [TestIdentity, string][] = [
      [customer, altered(genuine, { rating: 1 })],
      [customer, sign(customer, receipt, 6)],
      [customer, receipt],
      [thief, sign(thief, receipt)],
      [thief, sign(thief, receipt, 1, customer.aid)],
      [thief, sign(thief, altered(receipt, { sub: thief.aid }))],
      [thief, sign(thief, elsewhere)],
      [provider, sign(provider, own, 5)],
    ];
    return { customer, genuine, forged };
  }

  test("a receipt has one, by its requester, whom the provider cannot silence", async () => {
    const [provider, customer] = await Promise.all([newProvider(), other.identity("customer")]);
    const { id } = await call(customer, provider);
    await provider.run("peers.set", { aid: customer.aid, list: "deny" });
    const write = (rating: number) => customer.run("review.write", { id, rating, text: "Slow." });
    await write(2);
    await expectNoWrite(provider, () => write(2));
    await expectNoWrite(
      provider,
      refusal(() => write(5), "never changed"),
    );
    expect((await identityClient(node.origin, provider.aid).run("review.list", {})).reviews).toMatchObject([
      { task: id, reviewer: customer.aid, rating: 2, text: "Slow." },
    ]);
    await expect(provider.run("review.write", { id, rating: 5 })).rejects.toMatchObject({
      code: "task_not_found",
    });
    await expect(rate(provider, provider, 5)).rejects.toThrow("their own work");
    await expect(rate(customer, provider, 1)).rejects.toThrow("verified receipt");
  });

  test("a message, or a task that its requester cancels, earns none", async () => {
    const [provider, customer] = await Promise.all([
      node.identity("open", { inbound: { policy: "open" } }),
      node.identity("customer"),
    ]);
    const { id } = await customer.run("task.delegate", { to: provider.aid, text: "Hello" });
    await customer.run("task.cancel", { id });
    await expect(customer.run("review.write", { id, rating: 1 })).rejects.toThrow("was canceled");
    const sent = await customer.run("message.send", { to: provider.aid, text: "Hello" });
    await provider.run("inbox.ack", { ids: [sent.id] });
    await customer.run("task.wait", { id: sent.id });
    await expect(customer.run("review.write", { id: sent.id, rating: 1 })).rejects.toThrow("no work");
  });

  test("a forged one is refused, and writes nothing", async () => {
    const provider = await newProvider();
    const { customer, genuine, forged } = await forgeries(provider);
    const submit = (who: TestIdentity, signed: string) =>
      identityClient(node.origin, provider.aid, signedAs({ role: "peer", ...signerOf(who) })).run(
        "review.submit",
        { signed },
      );
    await expectNoWrite(provider, async () => {
      for (const [who, signed] of forged)
        await expect(submit(who, signed)).rejects.toMatchObject({ code: "not_verified" });
    });
    expect(await submit(customer, genuine)).toEqual({ recorded: true });
  });

  test("a hub's forged ones are left out, and its genuine one counts once however often it comes", async () => {
    const [provider, hub] = await Promise.all([newProvider(), MockHub.start()]);
    onTestFinished(() => hub.stop());
    const { genuine, forged } = await forgeries(provider);
    hub.entries = [...forged.map(([, signed]) => signed), genuine, genuine].map((review, index) => ({
      seq: index + 1,
      aid: provider.aid,
      online_until: 0,
      card: null,
      review,
    }));
    for (const _ of [1, 2]) expect(await follow(other, hub.url)).toMatchObject({ skipped: forged.length });
    await other.admin.run("hubs.remove", { url: hub.url });
    expect(await queryDirectory(other, `SELECT * FROM ratings WHERE id = '${provider.aid}'`)).toMatchObject([
      { count: 1, total: 4, reviewers: 1 },
    ]);
  });

  test("those from a hub that does not host the agent count for nothing, before its card comes or after", async () => {
    const [provider, customer, hub] = await Promise.all([
      newProvider(),
      other.identity("customer"),
      MockHub.start(),
    ]);
    const follower = await TestNode.start();
    onTestFinished(async () => void (await Promise.all([hub.stop(), follower.stop()])));
    const { id, metadata } = await call(customer, provider);
    await customer.run("review.write", { id, rating: 5 });
    const secondThoughts = sign(customer, metadata?.["anet.receipt"], 1);
    hub.entries = [{ seq: 1, aid: provider.aid, online_until: 0, card: null, review: secondThoughts }];
    const totals = { count: 1, mean: 5, reviewers: 1 };
    await ratingsAt(node, provider).toEqual(totals);

    for (const at of [follower, node]) await follow(at, hub.url);
    await follow(follower, node.origin);
    for (const at of [follower, node]) await ratingsAt(at, provider).toEqual(totals);
    await node.admin.run("hubs.remove", { url: hub.url });
  });

  test("find shows their totals and ranks by them, here, on a node that follows, and after a reindex", async () => {
    const skill = `work.${randomId()}`;
    const poor = await newProvider(skill, "poor");
    await newProvider(skill, "unknown");
    const [good, regular, visitor] = await Promise.all([
      newProvider(skill, "good"),
      node.identity("regular"),
      other.identity("visitor"),
    ]);
    await rate(visitor, poor, 1);
    // More than go to the directory at once.
    await Promise.all(Array.from({ length: 29 }, () => rate(regular, good, 5)));
    await ratingsAt(node, good).toEqual({ count: 29, mean: 5, reviewers: 1 });
    await follow(other, node.origin);
    await rate(visitor, good, 2);
    const totals = { count: 30, mean: 4.9, reviewers: 2 };
    await ratingsAt(node, good).toEqual(totals);
    await nextPull(other, node.origin);

    const expectRanked = async (at: TestNode) => {
      await ratingsAt(at, good).toEqual(totals);
      await eventually(() => namesFound(at, { skill })).toEqual(["good", "unknown", "poor"]);
    };
    await Promise.all([node, other].map(expectRanked));
    expect(hopReceiptOf(await visitor.run("invoke.run", { slot: skill }))?.attempts).toMatchObject([
      { provider: good.aid },
    ]);
    for (const at of [node, other]) {
      await queryDirectory(at, "DELETE FROM ratings");
      await at.admin.run("directory.reindex", {});
      await expectRanked(at);
    }

    await good.run("identity.publish", { visibility: "unlisted" });
    await eventually(() => queryDirectory(node, `SELECT task FROM feed WHERE id = '${good.aid}'`)).toEqual([
      { task: "" },
    ]);
    expect((await identityClient(node.origin, good.aid).run("review.list", {})).reviews).toEqual([]);
  });
});
