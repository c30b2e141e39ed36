// Who gets into the console, and which requests may act there.
import { afterAll, expect, test } from "vitest";
import { bearer, identityClient } from "../../src/client/index.ts";
import { newToken } from "../../src/protocol/ids.ts";
import { Shell } from "../cli/shell.ts";
import { peerOf, rowsOf } from "../support/calls.ts";
import { TestNode } from "../support/node.ts";
import { consoleOf, follow, post } from "./session.ts";

const node = await TestNode.start();
afterAll(() => node.stop());

const statusWith = async (cookie: string) =>
  (await fetch(`${node.origin}/console`, { headers: { cookie } })).status;

test("of many who follow one link at once, one gets a session", async () => {
  const me = await node.identity("me");
  const { url } = await me.run("console.open", {});
  const answers = await Promise.all(Array.from({ length: 8 }, () => follow(url)));
  expect(answers.map(({ status }) => status).sort()).toEqual([303, ...Array(7).fill(401)]);
  expect(answers.find(({ status }) => status === 303)?.headers.get("set-cookie")).toMatch(
    /HttpOnly.*SameSite=Strict/,
  );
  expect((await me.run("audit.list", { type: "anet.console.opened" })).records).toHaveLength(1);
});

test("a link, a session and an agent token each work only as what they are, and a refusal writes nothing", async () => {
  const me = await node.identity("me");
  const { cookie, secret } = await consoleOf(me);
  const { token } = await me.run("token.new", {});
  const link = new URL((await me.run("console.open", {})).url).hash.slice(1);
  const before = await rowsOf(node, me.aid);
  const wrong = [token, newToken(me.aid), newToken(peerOf(me.url).aid), "nonsense"];

  for (const given of [...wrong, link]) expect(await statusWith(cookie.replace(secret, given))).toBe(401);
  for (const given of [...wrong, secret])
    expect((await follow(`${node.origin}/console/enter#${given}`)).status).toBe(401);
  for (const given of [link, secret]) {
    await expect(
      identityClient(node.origin, me.aid, bearer(given)).run("task.list", {}),
    ).rejects.toMatchObject({ code: "unauthorized" });
  }
  expect((await post(`${node.origin}/api/v1/agents/${me.aid}/task.list`, {}, { cookie })).status).toBe(401);
  expect(await rowsOf(node, me.aid)).toEqual(before);
  expect(JSON.stringify(before)).not.toContain(secret);
  expect(await statusWith(cookie)).toBe(200);
});

test("a session ends when it is revoked, signed out of, or out of time, and so does a link", async () => {
  const me = await node.identity("me");
  const [revoked, left, aged] = [await consoleOf(me), await consoleOf(me), await consoleOf(me)];
  const { url } = await me.run("console.open", {});
  await me.run("console.revoke", { id: revoked.id });
  await left.send("/console/leave", await left.fieldsOn("/console"));
  const statuses = () => Promise.all([revoked, left, aged].map(({ cookie }) => statusWith(cookie)));
  const age = (minutes: number) =>
    node.sql(me.aid, `UPDATE console_sessions SET expires_at = expires_at - ${minutes * 60_000}`);

  await age(5);
  expect((await follow(url)).status).toBe(401);
  expect(await statuses()).toEqual([401, 401, 200]);
  await age(55);
  expect(await statuses()).toEqual([401, 401, 401]);
});

test("a form acts only from the console's own origin, and for the session that it was shown to", async () => {
  const me = await node.identity("me");
  const [mine, another] = [await consoleOf(me), await consoleOf(me)];
  const path = `/console/decide/peer?list=trust&aid=${peerOf(me.url).aid}`;
  const fields = await mine.fieldsOn(path);
  const refused = await Promise.all([
    ...["https://other.example", "http://127.0.0.1:1", "null", ""].map((origin) =>
      mine.send(path, fields, { origin }),
    ),
    mine.send(path, { ...fields, token: "" }),
    another.send(path, fields),
  ]);
  expect(new Set(refused.map(({ status }) => status))).toEqual(new Set([403]));
  expect((await me.run("peers.list", {})).peers).toEqual([]);
  await mine.send(path, fields);
  expect((await me.run("peers.list", {})).peers).toMatchObject([{ list: "trust" }]);
});

test("postern console asks first, carries doctor's findings, and its session ends with the owner key", async ({
  onTestFinished,
}) => {
  const shell = new Shell();
  onTestFinished(() => shell.close());
  const origin = await shell.startNode("me");
  expect(await shell.run("postern console")).toMatchObject({ status: 1, stdout: "" });
  const { url } = JSON.parse((await shell.operate("me", "console --minutes 5")).stdout);
  const [cookie = ""] = (await follow(url)).headers.get("set-cookie")?.split(";") ?? [];
  const health = () => fetch(`${origin}/console/health`, { headers: { cookie } });
  expect(await (await health()).text()).toMatch(/in 5 min.*Only you can read the keys.*its card is signed/s);
  expect((await shell.operate("me", "id rotate --owner")).status).toBe(0);
  expect((await health()).status).toBe(401);
});
