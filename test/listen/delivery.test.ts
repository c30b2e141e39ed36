import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { keepPresent } from "../../src/cli/listen/presence.ts";
import { asOperator, bearer, newPrivateKey, rotateKeys, stateOf } from "../../src/client/index.ts";
import { listenPath, type NodeFrame, PING } from "../../src/protocol/listen.ts";
import { PRESENCE_MS } from "../../src/protocol/listing.ts";
import type { TestIdentity } from "../support/node.ts";
import { until } from "../support/patience.ts";
import { startService } from "../support/service.ts";
import { Bed, lastWords, peerOf } from "./bed.ts";

let bed: Bed;
beforeAll(async () => {
  bed = await Bed.start();
});
afterAll(async () => {
  await bed.stop();
  expect(bed.node.logs).toEqual([]);
});

const urlOf = ({ aid }: TestIdentity) => bed.node.origin + listenPath(aid);

/** A listener without the command around it. */
async function bareListener(provider: TestIdentity & { token: string }, instance: string) {
  const socket = new WebSocket(urlOf(provider), { headers: { authorization: `Bearer ${provider.token}` } });
  const events: Extract<NodeFrame, { type: "event" }>[] = [];
  socket.on(
    "message",
    (data) => String(data).startsWith('{"type":"event"') && events.push(JSON.parse(String(data))),
  );
  const send = (frame: object) => socket.send(JSON.stringify(frame));
  await once(socket, "open");
  send({ type: "hello", instance, window: 1, from: "everyone", serves: [] });
  await once(socket, "message");
  return { socket, events, send };
}

test("a listener that is killed and restarted during 1,000 tasks handles every one, and answers each once", async () => {
  const provider = await bed.provider();
  const peer = await peerOf(provider, "allow");
  let kill: (() => void) | undefined;
  const handler = await startService(({ body }, response) => {
    // The listener dies with this event in its hands.
    if (handler.received.length % 250 === 100) kill?.();
    else response.end(`re ${JSON.parse(body).text}`);
  });
  const texts = Array.from({ length: 1000 }, (_, n) => `task ${n}`);
  const unsent = texts.values();
  const sending = Array.from({ length: 16 }, async () => {
    for (const text of unsent) await peer.send(text);
  });
  for (let life = 0; life < 4; life++) {
    const listener = provider.asAgent("listen", "--complete-url", handler.url);
    kill = () => void listener.stop();
    await listener.exited;
  }
  await provider.listen("--complete-url", handler.url);
  await Promise.all(sending);
  await until(async () => (await provider.status()).waiting === 0);

  const ended: string[] = [];
  let before: number | undefined;
  do {
    const page = await provider.run("task.list", { state: "completed", limit: 200, before });
    ended.push(
      ...page.tasks.map(({ history = [] }) => history.map(({ parts }) => parts[0]?.text).join(": ")),
    );
    before = page.next;
  } while (before);
  expect(ended.sort()).toEqual(texts.map((text) => `${text}: re ${text}`).sort());
  expect(handler.received.length).toBeLessThanOrEqual(1000 + 4 * 8);
  await handler.stop();
}, 180_000);

test.each([
  ["once", [], 1],
  ["again with --no-dedupe", ["--no-dedupe"], 2],
])("an event whose acknowledgement was lost with the node is handled %s", async (_, flags, times) => {
  const provider = await bed.provider();
  const peer = await peerOf(provider, "allow");
  let first: ServerResponse | undefined;
  const handler = await startService((_, response) => {
    if (first) response.end("ok");
    first ??= response;
  });
  const listener = await provider.listen("--complete-url", handler.url, ...flags);
  const { id } = await peer.send("hello");
  await until(() => first);
  await bed.node.kill();
  await listener.says("No connection");
  first?.end("ok");
  await bed.node.resume();
  expect(lastWords(await peer.settled(id))).toBe("ok");
  expect(handler.received).toHaveLength(times);
  await Promise.all([listener.stop(), handler.stop()]);
});

test("a revoked token's socket is closed at once, and its event goes to another", async () => {
  const provider = await bed.provider();
  const peer = await peerOf(provider, "trust");
  const revoked = await provider.listen("--exec", "echo holding >&2; sleep 600");
  const { id } = await peer.send("hello");
  await revoked.says("holding");
  await provider.asOperator("listen", "--exec", "echo rescued").says("Listening");
  await bed.node.evict(provider.aid);

  await provider.run("token.revoke", { name: "agent" });
  expect(await revoked.exited).toBe(1);
  expect(revoked.stderr).toContain("postern token new");
  expect(lastWords(await peer.settled(id))).toBe("rescued");
  expect(await provider.asAgent("listen", "--runtime", "log").exited).toBe(1);
});

test("a listener ends when its owner key is retired, or its identity is suspended", async () => {
  const provider = await bed.provider();
  const owner = await provider.asOperator("listen", "--runtime", "log").says("Listening");
  const agent = await provider.listen("--runtime", "log");
  await rotateKeys(provider, provider.ownerKey, newPrivateKey());
  expect(await owner.exited).toBe(1);
  await bed.node.admin.run("identity.suspend", { aid: provider.aid });
  expect(await agent.exited).toBe(1);
  expect(agent.stderr).toContain("suspended");
});

test("the socket is refused to no credentials, a guest, and a signature used before", async () => {
  const provider = await bed.provider();
  const request = { method: "GET", url: urlOf(provider), body: "" };
  const statusWith = (headers: Record<string, string>) =>
    new Promise((resolve) => {
      const socket = new WebSocket(request.url, { headers }).on("error", ({ message }) =>
        resolve(message.slice(-3)),
      );
      socket.on("open", () => {
        socket.close();
        resolve("101");
      });
    });
  const guest = await provider.run("guests.add", { name: "guest", list: "trust" });
  const signed = asOperator(provider.aid, provider.ownerKey)(request);
  const statuses = [];
  for (const headers of [{}, bearer(guest.token)(request), signed, signed])
    statuses.push(await statusWith(headers));
  expect(statuses).toEqual(["401", "403", "101", "401"]);
});

test("a listener answers only for its own events, and a new connection replaces its dead one", async () => {
  const provider = await bed.provider();
  const peer = await peerOf(provider, "allow");
  const dead = await bareListener(provider, "one");
  const task = await peer.send("hello");
  await until(() => dead.events.length);
  const done = (text: string) => ({
    type: "done",
    id: dead.events[0]?.id,
    reply: { text, state: "completed" },
  });

  const other = await bareListener(provider, "two");
  other.send(done("not its own"));
  other.send({ type: "nonsense" });
  expect((await once(other.socket, "close"))[0]).toBe(4400);
  expect(stateOf(await provider.run("task.get", { id: task.id }))).toBe("submitted");

  const again = await bareListener(provider, "one");
  await until(() => again.events.length);
  again.send(done("its own"));
  expect(lastWords(await peer.settled(task.id))).toBe("its own");
  again.socket.close();
});

test("an idle listener leaves its object asleep, pings and all, and a task still reaches it", async () => {
  const provider = await bed.provider();
  const peer = await peerOf(provider, "allow");
  const { socket, events } = await bareListener(provider, "idle");
  // An eviction waits for the object's timers and requests, and fails if the object is not running.
  await bed.node.evict(provider.aid);
  socket.send(PING);
  expect(String((await once(socket, "message"))[0])).toBe("pong");
  await expect(bed.node.evict(provider.aid)).rejects.toThrow(/not currently running/);
  expect(await bed.node.sql(provider.aid, "SELECT kind FROM jobs WHERE kind = 'listen'")).toEqual([]);

  await peer.send("hello");
  await until(() => events.length);
  expect(events[0]?.event.text).toBe("hello");
  socket.close();
});

test("an idle listener renews its identity's presence before that lapses", async () => {
  const provider = await bed.provider();
  await provider.run("identity.publish", { visibility: "listed" });
  const hosting = "FROM settings WHERE key = 'hosting'";
  const onlineUntil = async () =>
    (await bed.node.sql(provider.aid, `SELECT value ->> '$.onlineUntil' AS until ${hosting}`))[0]?.until;
  await bed.node.sql(
    provider.aid,
    "UPDATE settings SET value = json_set(value, '$.onlineUntil', 0) WHERE key = 'hosting'",
  );
  await bed.node.evict(provider.aid);

  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  onTestFinished(keepPresent(provider));
  expect(await onlineUntil()).toBe(0);
  vi.advanceTimersByTime(PRESENCE_MS - 1);
  await until(async () => Number(await onlineUntil()) > Date.now());
});
