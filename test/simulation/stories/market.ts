import type { Posted } from "../acknowledged.ts";
import type { Member, Workload } from "../workload.ts";
import { CANNOT_PAY, type Story } from "./story.ts";

async function work(load: Workload, job: Posted, worker: Member): Promise<void> {
  const [{ id }, creator] = [job, load.member(job.creator)];
  const { random } = load.world;
  const located = { id, at: creator.node.origin };
  const racing = <Value>(request: Promise<Value>) => load.unless(["conflict"], request);
  if (!(await racing(worker.run("jobs.accept", located)))) return;
  for (const [earlier, approve] of random.pick([[true], [true], [false, true], [undefined], []]).entries()) {
    await load.pause(2);
    const result = load.newId();
    if (!(await racing(worker.run("jobs.submit", { ...located, result, submission_id: result })))) return;
    if (approve !== false) job.submitted.push(worker.aid);
    const judged = { id, worker: worker.aid, submission: earlier + 1 };
    if (approve !== undefined) await racing(creator.run("jobs.review", { ...judged, approve }));
  }
}

export const hire: Story = async (load, creator, _to, others) => {
  const { random, beatMs } = load.world;
  const [reward, seats, span] = [1 + random.below(2), 1 + random.below(2), 30 * beatMs];
  const terms = { title: "Work", reward, seats, deadline_ms: span, work_ms: span, review_ms: span };
  const posted = await load.unless(CANNOT_PAY, creator.run("jobs.create", terms));
  if (!posted) return;
  const job = { id: posted.id, creator: creator.aid, reward, seats, submitted: [] };
  load.acknowledged.jobs.push(job);
  const cancel = () => load.unless(["conflict"], creator.run("jobs.cancel", { id: job.id }));
  await Promise.all([
    ...others.map((worker) => work(load, job, worker)),
    random.chance(0.2) && load.pause(3).then(cancel),
  ]);
};

/** Everyone asks to join a subnet, some are let in and some of those evicted, and its owner writes to the rest. */
export const gather: Story = async (load, owner, _to, others) => {
  const { random } = load.world;
  const id = load.newId();
  const charter = { name: id, slug: id, join_policy: "approval" } as const;
  // A founding whose answer was lost has taken the id.
  if (!(await load.unless(["conflict"], owner.run("subnets.create", charter)))) return;
  const members = [owner.aid];
  load.acknowledged.subnets.push({ id, owner: owner.aid, members });
  await Promise.all(
    others.map(async ({ aid, run }) => {
      await run("subnets.join", { id, at: owner.node.origin });
      const moves = random.pick([["approve"], ["approve"], ["approve", "evict"], ["reject"]] as const);
      for (const move of moves) await owner.run("subnets.admit", { id, aid, move });
      if (moves.at(-1) === "approve") members.push(aid);
    }),
  );
  if (members.length === 1) return;
  const text = load.newId();
  const { outcomes } = await owner.run("broadcast.send", { subnet: { id }, text, broadcast_id: text });
  for (const { id, to } of outcomes) load.acknowledged.sent.push({ id, from: owner.aid, to, mail: text });
};
