// What the agents do. Each story notes what was acknowledged, and leaves the judging to the checker.
import { isTerminal, stateOf } from "../../src/protocol/task-state.ts";
import type { CAPABILITIES, Member, Posted, Sent, Workload } from "./workload.ts";

/** `others` is the rest of the cast, and `to` one of them. */
type Story = (load: Workload, from: Member, to: Member, others: Member[]) => Promise<unknown>;

const ENDED = ["task_ended", "task_not_cancelable"];

const calling =
  (capability: keyof typeof CAPABILITIES, times = 1): Story =>
  async (load, from, to) => {
    const { random, beatMs } = load.world;
    for (let time = 0; time < times; time++) {
      const note = load.newId();
      const order = {
        note,
        status: random.pick([200, 200, 200, 200, 400, 500]),
        takesMs: random.below(beatMs),
      };
      const request = { to: to.url, capability, args: order, message_id: note, wait_ms: 0 };
      const { id } = await from.run("task.delegate", request);
      load.sent.push({ id, from, to, call: { capability, order } });
      if (!random.chance(0.15)) continue;
      await load.world.sleep(random.below(random.pick([50, beatMs])));
      await load.unless(ENDED, from.run("task.cancel", { id, wait_ms: 0 }));
    }
  };

const mail: Story = async (load, from, to) => {
  const text = load.newId();
  const { id } = await from.run("message.send", { to: to.url, text, message_id: text, wait_ms: 0 });
  load.sent.push({ id, from, to, mail: text });
};

const converse: Story = async (load, from, to) => {
  const opening = load.newId();
  const { id } = await from.run("task.delegate", {
    to: to.url,
    text: opening,
    message_id: opening,
    wait_ms: 0,
  });
  const said: Sent["said"] = [{ by: from, text: opening }];
  load.sent.push({ id, from, to, said });
  for (const by of [from, to, from, to]) {
    await load.pause(2);
    const text = load.newId();
    const state = by === to ? "input-required" : undefined;
    const saying = by.run("task.message", { id, text, message_id: text, state });
    if (await load.unless([...ENDED, "task_not_found"], saying)) said.push({ by, text });
  }
};

async function work(load: Workload, job: Posted, worker: Member): Promise<void> {
  const { id, creator } = job;
  const { random } = load.world;
  const located = { id, at: creator.node.origin };
  const racing = <Value>(request: Promise<Value>) => load.unless(["conflict"], request);
  if (!(await racing(worker.run("jobs.accept", located)))) return;
  for (const approve of random.pick([[true], [true], [false, true], [undefined], []])) {
    await load.pause(2);
    const result = load.newId();
    if (!(await racing(worker.run("jobs.submit", { ...located, result, submission_id: result })))) return;
    if (approve !== false) job.submitted.push(worker);
    if (approve !== undefined) await racing(creator.run("jobs.review", { id, approve, worker: worker.aid }));
  }
}

const hire: Story = async (load, creator, _to, others) => {
  const { random, beatMs } = load.world;
  const [reward, seats, span] = [1 + random.below(2), 1 + random.below(2), 30 * beatMs];
  const terms = { title: "Work", reward, seats, deadline_ms: span, work_ms: span, review_ms: span };
  // It may be over the day's limit, or the credits may have run out.
  const posted = await load.unless(["forbidden", "conflict"], creator.run("jobs.create", terms));
  if (!posted) return;
  const job = { id: posted.id, creator, reward, seats, submitted: [] };
  load.jobs.push(job);
  const cancel = () => load.unless(["conflict"], creator.run("jobs.cancel", { id: job.id }));
  await Promise.all([
    ...others.map((worker) => work(load, job, worker)),
    random.chance(0.2) && load.pause(3).then(cancel),
  ]);
};

const rotate: Story = async (load, member) => {
  if (await load.unless(["conflict"], load.world.client.rotateKeys(member, member.ownerKey)))
    member.rotations++;
};

const topUp: Story = (load, _from, to) => load.grant(load.world.random.pick(load.world.nodes), to, 5);

const STORIES = [
  calling("plain"),
  calling("repeatable"),
  calling("scarce", 3),
  calling("paid"),
  calling("paid", 3),
  mail,
  converse,
  hire,
  rotate,
  topUp,
];

/** Plays every story `times` over, all at once, and returns the refusals that no race explains. */
export async function play(load: Workload, cast: Member[], times: number): Promise<string[]> {
  const { random } = load.world;
  const plays = Array.from({ length: times }, () => STORIES)
    .flat()
    .map(async (story) => {
      const from = random.pick(cast);
      const others = cast.filter((member) => member !== from);
      await load.pause(5);
      await story(load, from, random.pick(others), others);
    });
  const ends = await Promise.allSettled(plays);
  return ends.flatMap((end) => (end.status === "rejected" ? `An agent was turned away: ${end.reason}` : []));
}

/** Ends what only an agent can: the conversations, and the quotes that were over its limits. */
export async function windDown(load: Workload): Promise<void> {
  for (const { id, from, to, said, call } of load.sent) {
    if (said) {
      const task = await load.taskAt(to, id, "provider");
      if (task && !isTerminal(stateOf(task)))
        await load.unless(ENDED, to.run("task.message", { id, text: "Done", state: "completed" }));
    } else if (call?.capability === "paid") {
      const task = await load.taskAt(from, id, "requester");
      if (task && stateOf(task) === "input-required")
        await load.unless([...ENDED, "conflict"], from.run("payments.reject", { id, wait_ms: 0 }));
    }
  }
}
