import type { ServerResponse } from "node:http";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { afterAll, expect, test } from "vitest";
import { bundleWorker } from "../../src/local/worker-bundle.ts";
import { HOUR_MS } from "../../src/protocol/time.ts";
import { ROOT } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService } from "../support/service.ts";

/** Each attempt stays open, under its job's name and number, until the test answers it. */
const open = new Map<string, ServerResponse>();
const service = await startService(({ body }, response) => open.set(body, response));
const runtime = new Miniflare(
  convertV4MiniflareOptions({
    name: "probe",
    modules: [
      {
        type: "ESModule",
        path: "worker.js",
        contents: await bundleWorker(ROOT, "test/node/outbox.worker.ts"),
      },
    ],
    compatibilityDate: "2026-12-01",
    durableObjects: { PROBE: { className: "Probe", useSQLite: true } },
    bindings: { SERVICE: service.url },
    cf: false,
    handleStructuredLogs: () => {},
  }),
);

afterAll(() => Promise.all([runtime.dispose(), service.stop()]));

async function commit(lane: string, orders: object = {}, object = "shared") {
  const body = JSON.stringify({ lane, ...orders });
  return (await fetch(new URL(object, await runtime.ready), { method: "POST", body })).json();
}

async function answer(attempt: string, verdict = "done") {
  await expect.poll(() => open.has(attempt), PATIENTLY).toBe(true);
  open.get(attempt)?.end(verdict);
}

const attemptsIn = (lane: string) =>
  service.received.filter(({ path }) => path === `/${lane}`).map(({ body }) => body);
const reaches = (lane: string, state: object) =>
  expect.poll(() => commit(lane), PATIENTLY).toMatchObject(state);

test("a lane's jobs run one at a time and in order, through retries and a failed settling", async () => {
  await commit("ordered", { add: ["a", "b"] });
  await commit("ordered", { add: ["c"] });
  await answer("a 1", "retry");
  await answer("a 2");
  await answer("b 1", "throw");
  await answer("b 2");
  await answer("c 1");
  await reaches("ordered", { pending: 0 });
  expect(attemptsIn("ordered")).toEqual(["a 1", "a 2", "b 1", "b 2", "c 1"]);
});

test("a stuck job holds up no other lane's deadline, which a later one replaces", async () => {
  await commit("stuck", { add: ["stuck"] });
  await commit("deadline", { schedule: { name: "far", inMs: HOUR_MS } });
  await commit("deadline", { schedule: { name: "near", inMs: 20 } });
  await answer("near 1");
  await reaches("deadline", { pending: 0 });
  expect(attemptsIn("deadline")).toEqual(["near 1"]);
  expect(await commit("stuck")).toMatchObject({ running: true });
});

test("a job whose commit fails never runs, and leaves its lane free", async () => {
  expect(await commit("undone", { add: ["undone"], fail: true })).toMatchObject({
    pending: 0,
    running: false,
  });
  await commit("undone", { add: ["kept"] });
  await answer("kept 1");
  expect(attemptsIn("undone")).toEqual(["kept 1"]);
});

test("a job that is replaced within its own batch of commits never runs", async () => {
  await commit("batch", { add: ["outdated"], replaceWith: "current" });
  await expect.poll(() => attemptsIn("batch"), PATIENTLY).toEqual(["current 1"]);
  await answer("current 1");
  await reaches("batch", { pending: 0 });
});

test("a failed commit neither brings a deadline forward nor puts due work off", async () => {
  const [now, later] = [
    { name: "now", inMs: 0 },
    { name: "later", inMs: HOUR_MS },
  ];
  await commit("replaced", { add: ["running"] });
  await commit("replaced", { schedule: later });
  expect(await commit("replaced", { schedule: now, fail: true })).toMatchObject({ due: false });
  await commit("replaced", { schedule: now });
  expect(await commit("replaced", { schedule: later, fail: true })).toMatchObject({ due: true });
  await answer("running 1");
  await answer("now 1");
  expect(attemptsIn("replaced")).toEqual(["running 1", "now 1"]);
});

test("a value first loaded inside a failed commit is forgotten", async () => {
  expect(await commit("none", { write: "undone", fail: true }, "fresh")).toMatchObject({ note: "unwritten" });
});
