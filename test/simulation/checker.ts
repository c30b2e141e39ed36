// The one judge of a run, whatever it ran on. Each finding starts with the promise that was broken.
import type { Task } from "../../src/client/index.ts";
import { isTerminal, stateOf } from "../../src/protocol/task-state.ts";
import { utcDay } from "../../src/protocol/time.ts";
import { verifiedChain } from "../support/evidence.ts";
import { LIMITS, type Member, PRICE, type Sent, type Workload } from "./workload.ts";
import type { Node } from "./world.ts";

/** How often a node tries an idempotent call. */
const MAX_TRIES = 3;

interface Copies extends Sent {
  asked: Task | undefined;
  served: Task | undefined;
}

type Findings = Generator<string> | AsyncGenerator<string>;

const isCompleted = (task: Task | undefined) => task !== undefined && stateOf(task) === "completed";
const isUnknown = (task: Task) => task.metadata?.["anet.effect_status"] === "UNVERIFIED";
const textsOf = (task: Task | undefined) => task?.history?.map(({ parts }) => parts[0]?.text) ?? [];
const countOf = <Item>(items: Item[], item: Item) => items.filter((other) => other === item).length;
const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
const describe = (task: Task | undefined) =>
  task ? `${stateOf(task)} (${task.metadata?.["anet.reason"] ?? "no reason"})` : "absent";

function* checkTask({ world }: Workload, { id, asked, served, call, said = [], from }: Copies): Findings {
  if (!asked) return yield `Lost: the acknowledged task ${id}`;
  const both = `${id} is ${describe(asked)} for its requester, and ${describe(served)} for its provider`;
  if (![asked, served ?? asked].every((task) => isTerminal(stateOf(task))))
    return yield `Never ends: ${both}`;
  if (isCompleted(asked) ? !isCompleted(served) : isCompleted(served) && !isUnknown(asked))
    yield `Dishonest: ${both}`;
  if (isCompleted(asked) && asked.metadata?.["anet.receipt_verified"] !== "verified")
    yield `Unverifiable: the receipt of ${id}`;

  for (const { by, text } of said) {
    const copies = isCompleted(asked) ? [asked, served] : [by === from ? asked : served];
    for (const count of copies.map((task) => countOf(textsOf(task), text)))
      if (count !== 1) yield `${count ? "Twice" : "Lost"}: the message ${text}, where ${both}`;
  }

  if (!call) return;
  const runs = world.service.runs.filter(({ task }) => task === id).length;
  if (runs > (call.capability === "repeatable" ? MAX_TRIES : 1)) yield `Twice: ${id} ran ${runs} times`;
  if (runs > 0 && !served) yield `Lost: ${id} ran, and its provider has no record of it`;
  if (runs > 0 && (stateOf(asked) === "rejected" || asked.metadata?.["anet.effect_status"] === "UNAVAILABLE"))
    yield `Dishonest: it ran, yet ${both}`;
  const hasResult = JSON.stringify(asked.artifacts ?? []).includes(call.order.note);
  if (isCompleted(asked) && !(runs > 0 && call.order.status === 200 && hasResult))
    yield `Dishonest: ${id} completed without its service's result`;
}

async function* checkInbox(member: Member, tasks: Copies[]): Findings {
  const { messages } = await member.run("inbox.list", { limit: 200 });
  const texts = messages.map(({ text }) => text);
  for (const { mail, asked, to } of tasks) {
    if (!mail || !asked || to !== member) continue;
    const count = countOf(texts, mail);
    if (count > 1) yield `Twice: the message ${mail} is in its inbox ${count} times`;
    if (count === 0 && isCompleted(asked)) yield `Lost: the delivered message ${mail}`;
  }
}

async function* checkChain(member: Member, tasks: Copies[]): Findings {
  const chain = await verifiedChain(member).catch((error: Error) => error);
  if (chain instanceof Error) return yield `Unverifiable: the chain of ${member.aid}: ${chain.message}`;
  const records = chain.lines.map((line) => JSON.parse(line));
  const ofType = (type: string) => records.filter((record) => record.type === type);

  if (ofType("anet.identity.rotated").length < member.rotations) yield `Lost: a rotation of ${member.aid}`;
  const recorded = ofType("anet.delegation.sent").map(({ data }) => data.task);
  for (const { id, from } of tasks) {
    const count = countOf(recorded, id);
    if (from === member && count !== 1) yield `${count ? "Twice" : "Lost"}: the record of ${id}`;
  }
  const days = Map.groupBy(ofType("anet.payment.authorized"), ({ at }) => utcDay(new Date(at).getTime()));
  for (const payments of days.values()) {
    const total = sum(payments.map(({ data }) => data.amount));
    if (total > LIMITS.dailyMax) yield `Over a limit: ${member.aid} authorized ${total} credits in a day`;
  }
}

function* checkQuotas({ world }: Workload, tasks: Copies[]): Findings {
  const scarce = world.service.runs.flatMap(({ task, at }) => {
    const sent = tasks.find(({ id, call }) => id === task && call?.capability === "scarce");
    return sent ? `${sent.from.aid} at ${sent.to.aid} on day ${utcDay(at)}` : [];
  });
  for (const key of new Set(scarce))
    if (countOf(scarce, key) > LIMITS.scarcePerDay) yield `Over a limit: the calls of ${key}`;
}

/** Each balance must be its grants, plus what it earned, less what it got: worked out here, not by the ledger. */
async function* checkCredits(load: Workload, node: Node, tasks: Copies[]): Findings {
  const payments = tasks
    .filter(({ call, to, served }) => call?.capability === "paid" && to.node === node && isCompleted(served))
    .map(({ from, to }) => ({ payer: from.aid, payee: to.aid, amount: PRICE }));
  for (const { id, creator, reward, seats, submitted } of load.jobs) {
    if (creator.node !== node) continue;
    const { status, participants } = await creator.run("jobs.get", { id });
    if (status === "open" || status === "taken") yield `Never ends: ${id} is ${status}`;
    const paid = participants.filter(({ state }) => state === "approved").map(({ worker }) => worker);
    if (paid.length > seats) yield `Over a limit: ${id} paid ${paid.length} workers for ${seats} seats`;
    for (const { aid } of submitted) if (!paid.includes(aid)) yield `Lost: the work of ${aid} on ${id}`;
    payments.push(...paid.map((payee) => ({ payer: creator.aid, payee, amount: reward })));
  }

  const admin = load.admin(node);
  for (const problem of (await admin.run("credits.audit", {})).problems) yield `Credits: ${problem}`;
  for (const { aid } of load.members) {
    const expected = sum([
      ...load.grants.map((grant) => (grant.node === node && grant.to.aid === aid ? grant.amount : 0)),
      ...payments.map(({ payer, payee, amount }) => (payee === aid ? amount : payer === aid ? -amount : 0)),
    ]);
    const { balance, held } = await admin.run("credits.balance", { account: aid });
    if (balance !== expected || held !== 0)
      yield `Credits: ${aid} has ${balance} and ${held} held at ${node.origin}, and should have ${expected}`;
  }
}

/** The tasks of seats, which no agent sent, must end too. */
async function* checkOpenTasks(member: Member): Findings {
  for (const task of (await member.run("task.list", { open: true })).tasks) {
    const { "anet.role": role, "anet.job": job } = task.metadata ?? {};
    if (job) yield `Never ends: ${task.id}, a seat of ${job}, is ${describe(task)} for its ${role}`;
  }
}

/** Compares what the nodes now say with all that they acknowledged. */
export async function checkPromises(load: Workload): Promise<string[]> {
  const tasks: Copies[] = [];
  for (const sent of load.sent) {
    const [asked, served] = await Promise.all([
      load.taskAt(sent.from, sent.id, "requester"),
      load.taskAt(sent.to, sent.id, "provider"),
    ]);
    tasks.push({ ...sent, asked, served });
  }
  const checks = [
    ...tasks.map((task) => checkTask(load, task)),
    ...load.members.flatMap((one) => [checkInbox(one, tasks), checkChain(one, tasks), checkOpenTasks(one)]),
    ...load.world.nodes.map((node) => checkCredits(load, node, tasks)),
    checkQuotas(load, tasks),
  ];
  const findings = [];
  for (const check of checks) for await (const finding of check) findings.push(finding);
  return findings;
}
