import { afterAll, expect, test } from "vitest";
import { callPart } from "../../src/protocol/capability-call.ts";
import { DAY_MS, HOUR_MS } from "../../src/protocol/time.ts";
import { GENEROUS, peerOf } from "../support/calls.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { eventually, until } from "../support/patience.ts";
import { serving, startService } from "../support/service.ts";

const hung = Promise.withResolvers<void>();
const service = await startService(async ({ body }, response) => {
  const { status = 200, hang } = JSON.parse(body);
  if (hang) await hung.promise;
  response.writeHead(status).end("{}");
});
const node = await TestNode.start();

afterAll(async () => {
  await Promise.all([node.stop(), service.stop()]);
  expect(node.logs).toEqual([]);
});

const provide = () => node.identity("provider", serving("work", service.url, { limits: GENEROUS }));

const ageAll = ({ aid }: TestIdentity, days: number) =>
  node.sql(
    aid,
    `UPDATE tasks SET created_at = created_at - ${days * DAY_MS}, kept_since = kept_since - ${days * DAY_MS}`,
  );

const withContent = async ({ aid }: TestIdentity) =>
  (await node.sql(aid, "SELECT n FROM tasks WHERE opening IS NOT NULL ORDER BY n")).map(({ n }) => n);

const keepFor = async ({ run }: TestIdentity, days: number) =>
  (await run("config.apply", { config: { content_retention: `${days}d` } })).expiring;

test("calls lose their content when its time is up, whether they were brief or slow, and no sooner", async () => {
  const provider = await provide();
  const peer = peerOf(provider.url);
  await Promise.all(
    Array.from({ length: 4 }, async () => {
      for (let call = 0; call < 25; call++) await peer.call("work", {});
    }),
  );
  const slow = await peer.send(
    { messageId: "slow", role: "ROLE_USER", parts: [callPart({ skill: "work", args: { status: 202 } })] },
    { returnImmediately: true },
  );
  await eventually(() => node.sql(provider.aid, "SELECT n FROM tasks WHERE phase = 'slow'")).toHaveLength(1);
  await peer.rpc("CancelTask", { id: slow.id });
  await ageAll(provider, 3);
  await peer.call("work", {});

  expect(await keepFor(provider, 2)).toBe(101);
  await eventually(() => withContent(provider)).toEqual([102]);
  const [purge] = await node.sql(provider.aid, "SELECT due_at FROM jobs WHERE kind = 'purge'");
  expect(Number(purge?.due_at) - Date.now() - 2 * DAY_MS).toSatisfy((late) => Math.abs(late) <= HOUR_MS);

  await ageAll(provider, 2);
  expect(await keepFor(provider, 1)).toBe(1);
  await eventually(() => withContent(provider)).toEqual([]);
});

test("a call that was running while later ones were purged is purged in its turn", async () => {
  const provider = await provide();
  const peer = peerOf(provider.url);
  const running = peer.call("work", { hang: true });
  await until(async () => (await withContent(provider)).length === 1);
  await peer.call("work", {});
  await ageAll(provider, 3);
  await keepFor(provider, 2);
  await eventually(() => withContent(provider)).toEqual([1]);

  hung.resolve();
  await running;
  await ageAll(provider, 3);
  expect(await keepFor(provider, 1)).toBe(1);
  await eventually(() => withContent(provider)).toEqual([]);
});
