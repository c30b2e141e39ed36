// Every way in, against every policy and list.
import { afterAll, expect, test } from "vitest";
import { stateOf, type Task, uploadPart } from "../../src/client/index.ts";
import { INBOUND_POLICIES } from "../../src/protocol/config.ts";
import { type TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";
import { withPolicy } from "./support.ts";

const [node, other] = await Promise.all([TestNode.start(), TestNode.start()]);
afterAll(() => Promise.all([node.stop(), other.stop()]));

const WAYS: Record<string, (from: TestIdentity, to: string) => Promise<Pick<Task, "id">>> = {
  task: (from, to) => from.run("task.delegate", { to, text: "Hello" }),
  message: (from, to) => from.run("message.send", { to, text: "Hello" }),
  file: async (from, to) =>
    from.run("message.send", { to, parts: [await uploadPart(from, Buffer.from("Hello"))] }),
  async broadcast(from, to) {
    const { broadcast_id } = await from.run("broadcast.send", { to: [to], text: "Hello" });
    const read = () => from.run("broadcast.get", { broadcast_id });
    await expect.poll(async () => (await read()).counts.queued, PATIENTLY).toBe(0);
    return { id: String((await read()).outcomes[0]?.id) };
  },
  notify: (from, to) => from.run("notify.send", { to, summary: "Hello" }),
  invitation: (from, to) => from.run("session.invite", { to }),
};

const row = (text: string) =>
  Object.fromEntries(Object.keys(WAYS).map((way, at) => [way, text.split(/ +/)[at]]));

const LET_IN = row("tasks    inbox    inbox    inbox    queue    queue");
const QUEUED = row("queue    queue    queue    queue    queue    queue");
const HELD = row("operator operator operator operator operator operator");
const REFUSED = row("refused  refused  refused  refused  refused  refused");

const TABLE = {
  closed: { stranger: REFUSED, allow: LET_IN, trust: LET_IN, deny: REFUSED },
  approve: { stranger: HELD, allow: LET_IN, trust: LET_IN, deny: REFUSED },
  manifest: { stranger: QUEUED, allow: LET_IN, trust: LET_IN, deny: REFUSED },
  open: { stranger: LET_IN, allow: LET_IN, trust: LET_IN, deny: REFUSED },
};

/** Every list of the recipient's that shows the task, or that it was refused and is stored nowhere. */
async function placeOf(sender: TestIdentity, recipient: TestIdentity, id: string): Promise<string> {
  const lists = {
    tasks: (await recipient.run("task.list", {})).tasks,
    inbox: (await recipient.run("inbox.list", {})).messages,
    queue: (await recipient.run("notify.list", {})).notifications,
    operator: (await recipient.run("inbound.list", {})).pending,
  };
  const places = Object.entries(lists).flatMap(([name, list]) =>
    list.some((item) => item.id === id) ? name : [],
  );
  const sent = await sender.run("task.get", { id });
  const isStored = await recipient.run("task.get", { id }).then(Boolean, () => false);
  const refused = stateOf(sent) === "rejected" && sent.metadata?.["anet.reason"] === "not_accepting";
  return [...places, ...(refused && !isStored ? ["refused"] : [])].join("+");
}

async function waysOf(sender: TestIdentity, recipient: TestIdentity) {
  const tried = Object.entries(WAYS).map(async ([way, send]) => {
    const { id } = await send(sender, recipient.url);
    return { way, id };
  });
  const found = (await Promise.all(tried)).map(async ({ way, id }) => [
    way,
    await placeOf(sender, recipient, id),
  ]);
  return Object.fromEntries(await Promise.all(found));
}

const ROOMY = { pending: { per_peer: 10 } };

test.each(
  INBOUND_POLICIES.flatMap((policy) => [
    { policy, where: "the same node", home: node },
    { policy, where: "another node", home: other },
  ]),
)("under $policy, from $where", async ({ policy, home }) => {
  const name = `${policy}-${home === node ? "near" : "far"}`;
  const recipient = await node.identity(name, withPolicy(policy, ROOMY));
  const found: Record<string, unknown> = {};
  for (const list of ["stranger", "allow", "trust", "deny"] as const) {
    const sender = await home.identity(`${name}-${list}`);
    if (list !== "stranger") await recipient.run("peers.set", { aid: sender.aid, list });
    found[list] = await waysOf(sender, recipient);
  }
  expect(found).toEqual(TABLE[policy]);
});

test("what the operator approves goes where a listed peer's would have", async () => {
  const recipient = await node.identity("approver", withPolicy("approve", ROOMY));
  const sender = await other.identity("approved");
  for (const [way, send] of Object.entries(WAYS)) {
    const { id } = await send(sender, recipient.url);
    await recipient.run("inbound.approve", { id });
    expect(await placeOf(sender, recipient, id), way).toBe(LET_IN[way]);
  }
});
