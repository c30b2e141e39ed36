// Real objects in workerd are killed in the middle of a payment, and one checker reads the books afterwards.
import { setTimeout } from "node:timers/promises";
import * as fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { Refusal, stateOf } from "../../src/client/index.ts";
import { DAY_MS } from "../../src/protocol/time.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { startService, type TestService } from "../support/service.ts";
import { FAULT_KINDS, type Fault, type Look } from "./faults.ts";
import { buy, expectBalancedBooks, grant, selling } from "./support.ts";

const [PRICE, FUNDS] = [3, 10];

/** The seller's node, and another. */
let node: TestNode;
let other: TestNode;
let service: TestService;

beforeAll(async () => {
  const start = () => TestNode.start({}, { entry: "test/payments/faulty.worker.ts", inspectable: false });
  [node, other, service] = await Promise.all([
    start(),
    start(),
    startService(({ body }, response) => response.writeHead(JSON.parse(body).status).end("{}")),
  ]);
});

afterAll(() => Promise.all([node.stop(), other.stop(), service.stop()]));

/** Replaces the object's faults, and says how many of the earlier ones struck. */
async function plan({ origin }: TestNode, name: string, faults: Fault[] = []): Promise<number> {
  const response = await fetch(`${origin}/faults?name=${name}`, {
    method: "POST",
    body: JSON.stringify(faults),
  });
  return Number(await response.json());
}

async function hurry({ url, aid }: TestIdentity, ms?: number): Promise<Look> {
  return (await fetch(new URL(`/hurry?name=${aid}${ms ? `&ms=${ms}` : ""}`, url))).json() as Promise<Look>;
}

/** As a careful client does, when the node says that it was interrupted. */
async function persist<Value>(request: () => Promise<Value>): Promise<Value | Refusal> {
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.code === "unavailable" ? persist(request) : error;
  }
}

interface Scenario {
  acrossNodes?: boolean;
  /** What the service answers. */
  status?: number;
  cancelAfterMs?: number;
  requester?: Fault[];
  provider?: Fault[];
  ledger?: Fault[];
}

async function parties(home: TestNode) {
  const [provider, requester] = await Promise.all([
    node.identity("provider", selling(service.url, [PRICE])),
    home.identity("requester", { payments: { auto_max: PRICE } }),
  ]);
  await Promise.all([requester.run("payees.add", { aid: provider.aid }), grant(node, requester.aid, FUNDS)]);
  return { provider, requester };
}

async function play({ acrossNodes, status = 200, cancelAfterMs, ...faults }: Scenario) {
  const home = acrossNodes ? other : node;
  const { provider, requester } = await parties(home);
  const objects: [TestNode, string, Fault[] | undefined][] = [
    [home, requester.aid, faults.requester],
    [node, provider.aid, faults.provider],
    [node, "node", faults.ledger],
  ];
  await Promise.all(objects.map((object) => plan(...object)));

  const call = {
    to: provider.url,
    capability: `costs.${PRICE}`,
    args: { status },
    message_id: "m",
    wait_ms: 0,
  };
  const sent = await persist(() => requester.run("task.delegate", call));
  if (sent instanceof Refusal) throw sent;
  if (cancelAfterMs !== undefined) {
    await setTimeout(cancelAfterMs);
    await persist(() => requester.run("task.cancel", { id: sent.id, wait_ms: 0 }));
  }
  const [bought, sold] = await vi.waitFor(async () => {
    const looks = [await hurry(requester), await hurry(provider)] as const;
    expect(looks).toMatchObject([{ busy: false }, { busy: false }]);
    expect(looks[0].state).toMatch(/completed|failed|canceled|rejected/);
    return looks;
  }, PATIENTLY);
  const struck = await Promise.all(objects.map(([at, name]) => plan(at, name)));

  const charged = sold.state === "completed" ? PRICE : 0;
  const balanceOf = ({ aid }: TestIdentity) => node.admin.run("credits.balance", { account: aid });
  expect(await balanceOf(requester)).toMatchObject({ balance: FUNDS - charged, held: 0 });
  expect(await balanceOf(provider)).toMatchObject({ balance: charged, held: 0 });
  expect(bought.state === "completed").toBe(sold.state === "completed");
  expect(sold.state).not.toBe("working");
  expect(bought.signatures).toBeLessThanOrEqual(1);
  const runs = service.received.filter(({ headers }) => headers["x-anet-call"] === sent.id).length;
  expect(runs).toBeLessThanOrEqual(1);
  if (charged) expect([runs, status]).toEqual([1, 200]);
  return { state: sold.state, struck: struck.some(Boolean) };
}

/** The provider's final states, with the fault at each step in turn until the payment has no such step. */
async function atEachStep(scenario: (step: number) => Scenario): Promise<(string | undefined)[]> {
  const states = [];
  for (let step = 1; ; step++) {
    const { state, struck } = await play(scenario(step));
    if (!struck) return states;
    states.push(state);
  }
}

test("with either side killed at each step, the payer is charged exactly when the call completed", async () => {
  const sweep = (side: "requester" | "provider") =>
    Promise.all(
      FAULT_KINDS.slice(0, 2).map((kind) =>
        atEachStep((step) => ({ acrossNodes: true, [side]: [{ kind, step }] })),
      ),
    );
  const [requester, provider] = await Promise.all([sweep("requester"), sweep("provider")]);
  // The requester's death delays a call; only the provider's can lose its result.
  expect(new Set(requester.flat())).toEqual(new Set(["completed"]));
  expect(new Set(provider.flat())).toEqual(new Set(["completed", "failed"]));
  await expectBalancedBooks(node);
});

test.each(["provider", "ledger"])(
  "a lost answer of the %s is retried without a second signature",
  async (side) => {
    const states = await atEachStep((step) => ({ [side]: [{ kind: "lose the answer", step }] }));
    expect(states.length).toBeGreaterThanOrEqual(2);
    expect(new Set(states)).toEqual(new Set(["completed"]));
  },
);

test("under any mix of kills, lost answers and a racing cancel, credits are conserved and no hold is left", async () => {
  const faults = (steps: number) =>
    fc.array(fc.record({ kind: fc.constantFrom(...FAULT_KINDS), step: fc.integer({ min: 1, max: steps }) }), {
      maxLength: 2,
    });
  const scenario = fc.record({
    acrossNodes: fc.boolean(),
    status: fc.constantFrom(200, 200, 200, 400, 500, 503),
    cancelAfterMs: fc.option(fc.nat(60), { nil: undefined, freq: 2 }),
    requester: faults(8),
    provider: faults(6),
    ledger: faults(2),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async (drawn) => void (await play(drawn))),
    { seed: 402, numRuns: 25, endOnFailure: true },
  );
  await expectBalancedBooks(node);
});

test("a quote is still paid by itself when the provider fails to show its card at first", async () => {
  const { provider, requester } = await parties(node);
  await plan(node, provider.aid, [{ kind: "fail a2a.card", step: 1 }]);
  const call = { to: provider.url, capability: `costs.${PRICE}`, args: { status: 200 } };
  expect(stateOf(await requester.run("task.delegate", call))).toBe("completed");
  expect(await plan(node, provider.aid)).toBe(1);
});

test("a notice that its requester on the same node fails to take is sent again", async () => {
  const { provider, requester } = await parties(node);
  await provider.run("peers.set", { aid: requester.aid, list: "allow" });
  await plan(node, requester.aid, [{ kind: "fail a2a.changed", step: 1 }]);
  const { id } = await requester.run("task.delegate", { to: provider.url, text: "Start." });
  await provider.run("task.message", { id, state: "completed" });
  expect(stateOf(await requester.run("task.wait", { id }))).toBe("completed");
  expect(await plan(node, requester.aid)).toBe(1);
});

test("a transfer keeps its reference when the seller's answer leaves open whether it took it", async () => {
  const { provider, requester } = await parties(node);
  await provider.run("wallet.set", { methods: ["bank"] });
  const terms = { to: provider.url, amount: "1", currency: "EUR", method: "bank" };
  const { id } = await requester.run("transfer.create", terms);
  await plan(node, provider.aid, [{ kind: "fail transfer.notice", step: 1 }]);
  const confirm = (reference: string) => requester.run("transfer.confirm", { id, reference });
  await expect(confirm("first")).rejects.toMatchObject({ code: "internal" });
  await expect(confirm("second")).rejects.toMatchObject({ code: "conflict" });
  expect(await confirm("first")).toMatchObject({ status: "confirmed" });
});

test("a quote that nobody pays ends after a day, on both sides", async () => {
  const { provider, requester } = await parties(node);
  await requester.run("payments.set", { auto_max: 0 });
  const { id } = await buy(requester, provider, PRICE);
  await hurry(provider, DAY_MS - 600_000);
  expect(stateOf(await provider.run("task.get", { id }))).toBe("input-required");
  await hurry(provider, DAY_MS + 600_000);
  await expect
    .poll(async () => (await requester.run("task.get", { id })).metadata, PATIENTLY)
    .toMatchObject({ "anet.reason": "quote_expired", "anet.receipt_verified": "verified" });
  await expect(requester.run("payments.pay", { id })).rejects.toMatchObject({ code: "task_ended" });
});
