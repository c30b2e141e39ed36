import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { fetchPart, uploadPart } from "../../src/client/index.ts";
import { safeFileName } from "../../src/protocol/files.ts";
import { DAY_MS, HOUR_MS } from "../../src/protocol/time.ts";
import { agentOf, expectBalance, expectBalancedBooks, grant } from "../payments/support.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import {
  digestOf,
  factsOf,
  filesWhen,
  MIB,
  someBytes,
  startUpload,
  statusAt,
  storedBytes,
} from "./support.ts";

const node = await TestNode.start({}, { entry: "scripts/bench/metered.worker.ts" });
afterAll(() => node.stop());

const skip = ({ aid }: TestIdentity, ms: number) => fetch(`${node.origin}/meter/skip?aid=${aid}&ms=${ms}`);
const fileCount = async ({ aid }: TestIdentity) => (await node.sql(aid, "SELECT id FROM files")).length;

test("a file is served only as an attachment, under a harmless name, to whoever has its whole link", async () => {
  const me = await node.identity("me");
  const page = Buffer.from("<script>alert(1)</script>");
  const { url = "" } = await uploadPart(me, page, { name: '../"é\r\nx.html', mediaType: "text/html" });
  const response = await fetch(url);
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename="____x.html"; filename*=UTF-8''_%C3%A9__x.html`,
    "x-content-type-options": "nosniff",
    "content-security-policy": "sandbox; default-src 'none'",
    "cache-control": "no-store",
  });
  expect(await response.text()).toBe(page.toString());
  expect(await statusAt(`${url.slice(0, -43)}${"A".repeat(43)}`)).toBe(404);

  const revoked = await me.run("blob.revoke", { file: url });
  expect([await statusAt(url), await statusAt(revoked.url)]).toEqual([404, 200]);
});

test("any name becomes one short path segment that hides nothing and is no option", async () => {
  const name = fc.string({
    unit: fc.constantFrom(..."./\\-: \0\n\u202e\"'é𝒜aC"),
    maxLength: 300,
    size: "max",
  });
  await fc.assert(
    fc.property(fc.oneof(name, fc.string({ unit: "binary" })), (given) => {
      expect(safeFileName(given)).toMatch(/^(?![ .-])[^/\\:"'\p{C}]+$/u);
      expect(Buffer.byteLength(safeFileName(given))).toBeLessThanOrEqual(200);
    }),
    { seed: 1 },
  );
});

test("files of every size around a chunk's edge come back the same, and one file has one link", async () => {
  const me = await node.identity("me");
  for (const size of [0, 1, MIB / 2 - 1, MIB / 2, MIB / 2 + 1, MIB]) {
    const bytes = someBytes(size);
    const part = await uploadPart(me, bytes);
    expect(digestOf(await fetchPart(part, { me }))).toBe(digestOf(bytes));
    expect(await uploadPart(me, [bytes.subarray(0, 1), bytes.subarray(1)])).toEqual(part);
  }
  expect(await fileCount(me)).toBe(6);
});

test("an upload takes only the announced bytes, once, and a wrong or broken one leaves nothing", async () => {
  const me = await node.identity("me");
  const bytes = someBytes(MIB);
  const announce = async () => String((await me.run("blob.upload", factsOf(bytes))).upload_url);
  for (const body of [someBytes(MIB), bytes.subarray(1), Buffer.concat([bytes, Buffer.of(0)])]) {
    const response = await fetch(await announce(), { method: "PUT", body });
    expect(await response.json()).toMatchObject({ error: { code: "not_verified" } });
  }
  const broken = startUpload(await announce());
  await broken.body.write(bytes.subarray(0, 0.75 * MIB));
  await expect.poll(() => storedBytes(node, me), PATIENTLY).toBeGreaterThan(0);
  await Promise.all([broken.body.abort(), expect(broken.response).rejects.toThrow()]);
  await expect.poll(() => fileCount(me), PATIENTLY).toBe(0);
  expect(await storedBytes(node, me)).toBe(0);

  const url = await announce();
  expect((await fetch(url, { method: "PUT", body: bytes })).status).toBe(200);
  expect((await fetch(url, { method: "PUT", body: "again" })).status).toBe(404);
  expect(await statusAt(url.replace("/uploads/", "/files/"))).toBe(404);
  await expect(uploadPart(me, Buffer.alloc(25 * MIB + 1))).rejects.toMatchObject({ code: "too_large" });
});

test("rent is paid within the spending tiers, and only for time that is given", async () => {
  const me = await node.identity("me");
  const agent = await agentOf(node, me);
  const file = String((await uploadPart(me, someBytes(MIB))).url);
  const { expires_at } = await me.run("blob.get", { file });
  await expect(me.run("blob.extend", { file, days: 7 })).rejects.toThrow(/The rent is 1 credit/);
  await grant(node, me.aid, 10);
  await expect(agent.run("blob.extend", { file, days: 7 })).rejects.toThrow(/agent_max.*postern blob extend/);
  expect(await me.run("blob.extend", { file, days: 250, dry_run: true })).toMatchObject({ rent: 3 });
  expect(await me.run("blob.get", { file })).toMatchObject({ expires_at, pool: "uploaded" });

  const extended = await me.run("blob.extend", { file, days: 250 });
  expect(Date.parse(extended.expires_at) - Date.parse(expires_at)).toBe(250 * DAY_MS);
  const { rent_account } = await me.run("blob.usage", {});
  await me.run("config.apply", { config: { payments: { agent_max: 1, agent_daily_max: 1 } } });
  await me.run("payees.add", { aid: rent_account });
  expect(await agent.run("blob.extend", { file, days: 1 })).toMatchObject({ rent: 1, pool: "rented" });
  await expect(agent.run("blob.delete", { file })).rejects.toMatchObject({ code: "forbidden" });
  await expectBalance(node, me.aid, 6);
  await expectBalance(node, rent_account, 4);
  await expectBalancedBooks(node);
});

// This moves the node's clock, after which it takes no signature of today's; so it comes last.
test("an abandoned upload goes in an hour, a file with its task or in 7 days, and a rented or unread one later", async () => {
  const me = await node.identity("me", { content_retention: "1d" });
  const agent = await agentOf(node, me);
  await grant(node, me.aid, 1);
  const [onTask, free, rented] = [
    await uploadPart(me, someBytes()),
    await uploadPart(me, someBytes()),
    await uploadPart(me, someBytes()),
  ];
  await me.run("blob.extend", { file: String(rented.url), days: 3 });
  const { id } = await me.run("task.delegate", { to: me.aid, parts: [onTask, rented] });
  await me.run("task.message", { id, role: "provider", state: "completed" });
  await me.run("task.wait", { id, role: "requester" });
  const reader = await node.identity("reader");
  const writer = await node.identity("writer");
  await reader.run("peers.set", { aid: writer.aid, list: "allow" });
  const mail = await writer.run("message.send", {
    to: reader.aid,
    parts: [await uploadPart(writer, someBytes())],
  });
  const [copy] = await filesWhen(reader, mail.id, "stored");
  const readersAgent = await agentOf(node, reader);
  const announce = () => agent.run("blob.upload", { size: 25 * MIB, sha256: "0".repeat(64) });
  await announce();
  await expect(announce()).rejects.toThrow(/free 50 MiB/);

  for (const [ms, statuses] of [
    [HOUR_MS, [200, 200, 200]],
    [2 * DAY_MS, [404, 200, 200]],
    [5 * DAY_MS, [404, 404, 200]],
    [3 * DAY_MS, [404, 404, 404]],
  ] as const) {
    await skip(me, ms);
    await expect
      .poll(() => fileCount(me), PATIENTLY)
      .toBe(statuses.filter((status) => status === 200).length);
    expect(await Promise.all([onTask, free, rented].map(({ url }) => statusAt(url)))).toEqual(statuses);
  }
  expect(await storedBytes(node, me)).toBe(0);
  expect(await announce()).toHaveProperty("upload_url");

  const copyAfter = async (days: number) => {
    await skip(reader, days * DAY_MS);
    const undecided = `SELECT 1 FROM jobs WHERE kind = 'dropFile' AND attempts > 0`;
    await expect.poll(() => node.sql(reader.aid, undecided), PATIENTLY).toEqual([]);
    return statusAt(copy?.url);
  };
  expect([await copyAfter(0), await copyAfter(6)]).toEqual([200, 200]);
  await readersAgent.run("inbox.ack", { ids: [mail.id] });
  expect([await copyAfter(6), await copyAfter(2)]).toEqual([200, 404]);
});
