import type { Sent } from "../acknowledged.ts";
import type { Member, Workload } from "../workload.ts";
import { CANNOT_PAY, ENDED, type Story } from "./story.ts";

const NOT_THERE = [...ENDED, "task_not_found"];

export const mail: Story = async (load, from, to) => {
  const text = load.newId();
  const { id } = await from.run("message.send", { to: to.url, text, message_id: text, wait_ms: 0 });
  load.acknowledged.sent.push({ id, from: from.aid, to: to.aid, mail: text });
};

async function open(load: Workload, operation: "task.delegate" | "session.invite", from: Member, to: Member) {
  const text = load.newId();
  const isSession = operation === "session.invite";
  const session = isSession && { ttl_seconds: 60 };
  const { id } = await from.run(operation, { to: to.url, text, message_id: text, wait_ms: 0, ...session });
  const sent = { id, from: from.aid, to: to.aid, isSession, said: [{ by: from.aid, text }] };
  load.acknowledged.sent.push(sent);
  return sent;
}

async function say(load: Workload, { id, said }: Sent, by: Member, state?: "input-required") {
  await load.pause(2);
  const text = load.newId();
  const saying = by.run("task.message", { id, text, message_id: text, state });
  // An inviter may not have heard yet that its session is live.
  if (await load.unless([...NOT_THERE, "conflict"], saying)) said?.push({ by: by.aid, text });
}

export const converse: Story = async (load, from, to) => {
  const sent = await open(load, "task.delegate", from, to);
  for (const by of [from, to, from, to]) await say(load, sent, by, by === to ? "input-required" : undefined);
};

/** Either side closes the session, or its time runs out. */
export const chat: Story = async (load, from, to) => {
  const sent = await open(load, "session.invite", from, to);
  const { id } = sent;
  if (!(await load.awaiting(NOT_THERE, () => to.run("session.accept", { id })))) return;
  for (const by of [to, from, from, to]) await say(load, sent, by);
  await load.world.random.pick([from, to, undefined])?.run("session.close", { id, wait_ms: 0 });
};

/** The recipient earns the fee, turns the notification away, or leaves it to expire. */
export const notify: Story = async (load, from, to) => {
  const { random } = load.world;
  const summary = load.newId();
  const request = { to: to.url, summary, message_id: summary, fee: 1 + random.below(2), ttl_hours: 1 };
  const taken = await load.unless(CANNOT_PAY, from.run("notify.send", { ...request, wait_ms: 0 }));
  if (!taken) return;
  const { id } = taken;
  const sent: Sent = { id, from: from.aid, to: to.aid };
  load.acknowledged.sent.push(sent);
  const answer = random.pick(["notify.ack", "notify.ack", "notify.delete", undefined] as const);
  if (!answer || !(await load.awaiting(NOT_THERE, () => to.run("notify.pull", { id })))) return;
  if ((await load.unless(NOT_THERE, to.run(answer, { id }))) && answer === "notify.ack")
    sent.completed = true;
};
