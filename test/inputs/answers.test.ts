// What others answer a node is input too. Here a real node's answers, and a stock agent's, arrive mutated.
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { asAdmin, asOperator } from "../../src/client/index.ts";
import { ENCLOSED, furnish } from "../support/furnished.ts";
import { TestNode } from "../support/node.ts";
import { type Received, startService } from "../support/service.ts";
import { startBed } from "./bed.ts";
import { jsonText, mutation, runs } from "./mutations.ts";

const FAR = "https://far.example";
const STOCK = "https://stock.example";

const message = { messageId: "1", role: "ROLE_AGENT", parts: [{ text: "Hi" }] };
const artifacts = [{ artifactId: "1", parts: [{ data: {} }] }];
const done = { id: "1", contextId: "1", status: { state: "TASK_STATE_COMPLETED", message }, artifacts };
const usage = { input_tokens: 1, output_tokens: 1 };
const CANNED: Record<string, unknown> = {
  "/.well-known/agent-card.json": {
    name: "Stock",
    supportedInterfaces: [{ url: `${STOCK}/rpc`, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
    skills: [{ id: "a", name: "A", tags: ["a"] }],
  },
  "/rpc": { jsonrpc: "2.0", id: 1, result: { task: done } },
  "/reply": { text: "Hi", state: "completed", artifacts, usage },
  "/chat/completions": { choices: [{ message: { content: "Hi" } }], usage },
};

async function honestAnswer({ path, headers, body }: Received): Promise<[number, unknown]> {
  const { origin, pathname, search } = new URL(decodeURIComponent(path.slice(1)));
  if (origin !== FAR) return [CANNED[pathname] ? 200 : 404, CANNED[pathname] ?? {}];
  const passed = Object.entries(headers).filter(([name]) => /^(x-postern-|a2a-|content-type)/.test(name));
  const response = await fetch(far.origin + pathname + search, {
    method: body ? "POST" : "GET",
    headers: passed as [string, string][],
    body: body || undefined,
  });
  return [response.status, await response.json()];
}

/** The answers to come, in order. Those past the end are honest. */
let bends: (((valid: unknown) => unknown) | null)[] = [];
let bent = 0;

const farService = await startService();
const far = await TestNode.start({ TEST_OUTSIDE: farService.url, POSTERN_PUBLIC_ORIGIN: FAR }, ENCLOSED);
const [there, { node, buyer, seller, probe, stop }] = await Promise.all([
  furnish(far),
  startBed(async (request, response) => {
    const bend = bends.shift();
    if (bend) bent += 1;
    const [status, answer] = await honestAnswer(request).catch(() => [503, {}] as const);
    response
      .writeHead(status, { "content-type": "application/json" })
      .end(jsonText(bend ? bend(answer) : answer));
  }),
]);
afterAll(() => stop().finally(() => Promise.all([far.stop(), farService.stop()])));

const to = `${FAR}/agents/${there.seller.aid}/`;
await there.seller.run("peers.set", { aid: buyer.aid, list: "allow" });
await far.admin.run("credits.grant", { account: buyer.aid, amount: 1000, ref: "far" });
await buyer.run("payees.add", { aid: there.seller.aid });

/** Sends one request a run, and bends some of the answers that the node then gets. */
async function survives(path: string, input: object, count: number, after?: () => Promise<unknown>) {
  const credentials = path.includes("/") ? asOperator(buyer.aid, buyer.ownerKey) : asAdmin(node.adminKey);
  const send = async () => {
    const answer = await probe({ path: `/api/v1/${path}`, body: jsonText(input), credentials });
    await after?.();
    return answer;
  };
  [bends, bent] = [[], 0];
  expect(await send()).toMatchObject({ status: 200 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.option(mutation, { freq: 3 }), { minLength: 3, maxLength: 3 }),
      async (some) => {
        bends = [...some];
        await send();
      },
    ),
    { ...runs(count), endOnFailure: true },
  );
  expect(bent).toBeGreaterThan(0);
}

const own = `agents/${buyer.aid}/`;
const wait_ms = 300;

test.each<[string, object, number]>([
  ["peers.card", { agent: to }, 20],
  ["directory.card", { agent: STOCK }, 20],
  ["task.delegate", { to, capability: "free", wait_ms }, 30],
  ["task.delegate", { to, capability: "paid", wait_ms }, 20],
  ["task.delegate", { to: STOCK, text: "Hi", wait_ms }, 20],
  ["payments.balance", { at: FAR }, 10],
  ["jobs.list", { at: FAR }, 10],
  ["jobs.get", { id: there.ids.job, at: FAR }, 10],
  ["subnets.join", { id: there.ids.subnet, at: FAR }, 10],
])("the answers to %s %#", (operation, input, count) => survives(own + operation, input, count));

test("another node's feed", () =>
  survives("hubs.add", { url: FAR }, 25, () => node.admin.run("hubs.remove", { url: FAR }).catch(() => {})));

test.each([
  ["a webhook's reply", { url: `${STOCK}/reply` }],
  ["a model's reply", { url: STOCK, model: "m" }],
])("%s", async (_name, auto_reply) => {
  await seller.run("config.apply", { config: { auto_reply: { ...auto_reply, serves: "listed" } } });
  await survives(`${own}task.delegate`, { to: seller.aid, text: "Hi" }, 20);
});
