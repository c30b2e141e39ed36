// Asks the nodes for all that the checker judges. The result is plain data.
import type { Task } from "../../../src/client/index.ts";
import { toText } from "../../../src/protocol/bytes.ts";
import { verifiedChain } from "../../support/evidence.ts";
import type { Founded, Posted, Uploaded } from "../acknowledged.ts";
import type { Member, Workload } from "../workload.ts";
import type { Node } from "../world.ts";

interface Evidence {
  type: string;
  at: string;
  data: { task: string; peer: string; amount: number; tier: string };
}

/** A task as each side has it. */
export interface Copies {
  id: string;
  from: string;
  to: string;
  asked: Task | undefined;
  served: Task | undefined;
}

export type Observed = Awaited<ReturnType<typeof observe>>;

async function agentOf(load: Workload, member: Member) {
  const { aid, node } = member;
  const chain = await verifiedChain(member).catch((error: Error) => error);
  const { messages } = await member.run("inbox.list", { limit: 200 });
  let retiredKeysAccepted = 0;
  for (const { aid: rotated, retiredOwnerKey } of load.acknowledged.rotations) {
    if (rotated !== aid || !retiredOwnerKey) continue;
    const asking = load.operator(member, retiredOwnerKey).run("payments.show", {});
    if (await load.unless(["unauthorized"], asking)) retiredKeysAccepted += 1;
  }
  return {
    aid,
    retiredKeysAccepted,
    origin: node.origin,
    inbox: messages.map(({ text }) => text),
    chainProblem: chain instanceof Error ? chain.message : undefined,
    records: chain instanceof Error ? [] : chain.lines.map((line) => JSON.parse(line) as Evidence),
  };
}

/** Those that were acknowledged, and those that only a chain knows of: attempts, seats, and lost answers. */
function tasksOf(load: Workload, agents: { aid: string; records: Evidence[] }[]): Promise<Copies[]> {
  const known = new Map(load.acknowledged.sent.map(({ id, from, to }) => [id, { id, from, to }]));
  for (const { aid, records } of agents) {
    for (const { type, data } of records) {
      const { task: id, peer } = data;
      if (type === "anet.delegation.sent") known.set(id, { id, from: aid, to: peer });
      if (type === "anet.delegation.received") known.set(id, { id, from: peer, to: aid });
    }
  }
  return Promise.all(
    [...known.values()].map(async ({ id, from, to }) => ({
      id,
      from,
      to,
      asked: await load.taskAt(load.member(from), id, "requester"),
      served: await load.taskAt(load.member(to), id, "provider"),
    })),
  );
}

async function jobOf(load: Workload, posted: Posted) {
  const { status, participants } = await load.member(posted.creator).run("jobs.get", { id: posted.id });
  const paid = participants.filter(({ state }) => state === "approved").map(({ worker }) => worker);
  return { ...posted, status, paid };
}

async function subnetOf(load: Workload, founded: Founded) {
  const { members } = await load.member(founded.owner).run("subnets.members", { id: founded.id });
  return { ...founded, listed: members.map(({ aid }) => aid) };
}

async function fileOf(load: Workload, uploaded: Uploaded) {
  const { client } = load.world;
  const copyAt = async (aid: string | undefined) => {
    const holder = aid ? load.member(aid) : undefined;
    const file = holder && (await load.unless(["not_found"], holder.run("blob.get", { file: uploaded.url })));
    if (!file?.url) return undefined;
    const bytes = await client.fetchPart({ url: file.url }, { node: file.url });
    return { text: toText(bytes), expiresAt: Date.parse(file.expires_at) };
  };
  const requester = load.acknowledged.sent.find(({ id }) => id === uploaded.task)?.from;
  return { ...uploaded, kept: await copyAt(uploaded.owner), copy: await copyAt(requester) };
}

async function ledgerOf(load: Workload, node: Node) {
  const admin = load.admin(node);
  const { problems } = await admin.run("credits.audit", {});
  const accounts = await Promise.all(
    load.members.map(({ aid }) => admin.run("credits.balance", { account: aid })),
  );
  return { origin: node.origin, problems, accounts };
}

export async function observe(load: Workload) {
  const { world, members, acknowledged } = load;
  const agents = await Promise.all(members.map((member) => agentOf(load, member)));
  return {
    agents,
    sent: acknowledged.sent,
    grants: acknowledged.grants,
    rotations: acknowledged.rotations,
    invocations: acknowledged.invocations,
    runs: world.service.runs.filter(({ order }) => load.gave(order.note)),
    tasks: await tasksOf(load, agents),
    jobs: await Promise.all(acknowledged.jobs.map((job) => jobOf(load, job))),
    subnets: await Promise.all(acknowledged.subnets.map((subnet) => subnetOf(load, subnet))),
    files: await Promise.all(acknowledged.files.map((file) => fileOf(load, file))),
    ledgers: await Promise.all(world.nodes.map((node) => ledgerOf(load, node))),
  };
}
