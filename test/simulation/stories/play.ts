import type { Member, Workload } from "../workload.ts";
import { calling, invoke } from "./calls.ts";
import { gather, hire } from "./market.ts";
import { ENDED } from "./story.ts";
import { chat, converse, mail, notify } from "./talk.ts";
import { rotate, share, topUp } from "./upkeep.ts";

const STORIES = [
  calling("plain"),
  calling("repeatable"),
  calling("scarce", 3),
  calling("paid"),
  calling("paid", 3),
  invoke,
  mail,
  converse,
  chat,
  notify,
  hire,
  gather,
  share,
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

/** Ends what waits for an agent: sessions, conversations, quotes over its limits, and its notify queue. */
export async function windDown(load: Workload): Promise<void> {
  for (const { id, from, isSession } of load.acknowledged.sent)
    if (isSession) await load.member(from).run("session.close", { id, wait_ms: 0 });
  for (const { run } of load.members) {
    for (const task of (await run("task.list", { open: true })).tasks) {
      const { id, metadata = {} } = task;
      if (metadata["anet.job"]) continue;
      if (metadata["anet.role"] === "provider" && !metadata["anet.skill"])
        await load.unless(ENDED, run("task.message", { id, text: "Done", state: "completed" }));
      else if (metadata["anet.role"] === "requester" && load.world.client.quoteOf(task))
        await load.unless([...ENDED, "conflict"], run("payments.reject", { id, wait_ms: 0 }));
    }
    for (const { id } of (await run("notify.list", {})).notifications)
      await load.unless([...ENDED, "task_not_found"], run("notify.delete", { id }));
  }
}
