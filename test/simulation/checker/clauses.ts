// The one judge of a run, whatever it ran on. Each clause is named for the broken promise, and lists what broke it.
import type { Task } from "../../../src/client/index.ts";
import { isTerminal, stateOf } from "../../../src/protocol/task-state.ts";
import { utcDay } from "../../../src/protocol/time.ts";
import { LIMITS } from "../workload.ts";
import type { Copies, Observed } from "./observe.ts";
import {
  balanceDue,
  chargeFor,
  copiesOf,
  factOf,
  hasRepeat,
  hopReceiptAfter,
  inboxOf,
  isCompleted,
  isUnknown,
  recordsOf,
  rentsPaid,
  runsOf,
  sentTasks,
  sum,
  textsOf,
} from "./reading.ts";

/** How often a node tries an idempotent call. */
const MAX_TRIES = 3;

type Clause = (run: Observed) => string[];

/** Makes the clauses about one kind of thing, from how to list and to name it. */
const about =
  <Item>(list: (run: Observed) => Item[], name: (item: Item) => string) =>
  (breaks: (item: Item, run: Observed) => unknown): Clause =>
  (run) =>
    list(run)
      .filter((item) => breaks(item, run))
      .map(name);

const show = (task: Task | undefined) =>
  task ? `${stateOf(task)} (${factOf(task, "reason") ?? "no reason"})` : "absent";
const both = ({ id, asked, served }: Copies) =>
  `${id} is ${show(asked)} for its requester, and ${show(served)} for its provider`;

const task = about(({ tasks }) => tasks, both);
const sent = about(sentTasks, both);
const agent = about(
  ({ agents }) => agents,
  ({ aid, chainProblem }) => `${aid} ${chainProblem ?? ""}`,
);
const serviceRun = about(({ runs }) => runs, JSON.stringify);
const invocation = about(({ invocations }) => invocations, JSON.stringify);
const job = about(({ jobs }) => jobs, JSON.stringify);
const subnet = about(({ subnets }) => subnets, JSON.stringify);
const file = about(({ files }) => files, JSON.stringify);
const ledger = about(
  ({ ledgers }) => ledgers,
  ({ origin, problems }) => `${origin} ${problems.join(" ")}`,
);
const account = about(
  (run) =>
    run.ledgers.flatMap(({ origin, accounts }) =>
      accounts.map((standing) => ({ ...standing, due: balanceDue(run, origin, standing.account) })),
    ),
  JSON.stringify,
);

/** How often each side's chain records a task, for the sides that have it. */
const timesRecorded = ({ id, from, to, asked, served }: Copies, run: Observed): number[] =>
  [asked && recordsOf(run, from, "delegation.sent"), served && recordsOf(run, to, "delegation.received")]
    .filter((records) => records !== undefined)
    .map((records) => records.filter(({ data }) => data.task === id).length);

function mostInADay(run: Observed, aid: string, tier?: string): number {
  const signed = recordsOf(run, aid, "payment.authorized").filter(({ data }) => !tier || data.tier === tier);
  const days = Map.groupBy(signed, ({ at }) => utcDay(new Date(at).getTime())).values();
  return Math.max(0, ...days.map((records) => sum(records.map(({ data }) => data.amount))));
}

export const CLAUSES = {
  "Lost: a task": sent(({ asked }) => !asked),
  "Lost: a task's end": sent(({ completed, served }) => completed && !isCompleted(served)),
  "Lost: a message, by its sender": sent(({ said, from, asked, served }) =>
    said?.some(({ by, text }) => !textsOf(by === from ? asked : served).includes(text)),
  ),
  // A session that its invitee has ended takes no line that was still on its way.
  "Lost: a message, on its way": sent(
    ({ said, to, isSession, asked, served }) =>
      isCompleted(asked) &&
      said?.some(({ by, text }) =>
        by === to ? !textsOf(asked).includes(text) : !isSession && !textsOf(served).includes(text),
      ),
  ),
  "Lost: delivered mail": sent(
    ({ mail, asked, to }, run) => mail && isCompleted(asked) && !inboxOf(run, to).includes(mail),
  ),
  // The faults stop long before any delivery's time is up, but for an invocation's.
  "Lost: an outcome, though both nodes came back": task(
    ({ asked }) =>
      factOf(asked, "reason") === "timeout" && !factOf(asked, "receipt") && !factOf(asked, "hop"),
  ),
  "Lost: a call that ran": serviceRun(({ task }, run) => !copiesOf(run, task)?.served),
  "Lost: a task's record": task((copies, run) => timesRecorded(copies, run).includes(0)),
  "Lost: a rotation": agent(
    ({ aid }, run) =>
      recordsOf(run, aid, "identity.rotated").length < run.rotations.filter((one) => one.aid === aid).length,
  ),
  "Lost: submitted work": job(({ submitted, paid }) => submitted.some((aid) => !paid.includes(aid))),
  "Lost: a change to a subnet": subnet(
    ({ members, listed }) => `${members.toSorted()}` !== `${listed.toSorted()}`,
  ),
  "Lost: a file": file(({ text, kept }) => kept?.text !== text),
  "Lost: a file's copy": file(
    ({ text, copy, task }, run) => isCompleted(copiesOf(run, task)?.asked) && copy?.text !== text,
  ),
  "Lost: rent": file((stored) => stored.rented && rentsPaid(stored) === 0),

  "Twice: a call": task(
    ({ id, asked }, run) =>
      runsOf(run, id).length > (factOf(asked, "skill") === "repeatable" ? MAX_TRIES : 1),
  ),
  "Twice: an invocation": invocation(
    ({ note }, { runs }) => runs.filter(({ order }) => order.note === note).length > 1,
  ),
  "Twice: a message": sent(
    ({ said, asked, served }) => said && [asked, served].some((copy) => hasRepeat(textsOf(copy))),
  ),
  "Twice: mail": agent(({ inbox }) => hasRepeat(inbox)),
  "Twice: a task's record": task((copies, run) => timesRecorded(copies, run).some((times) => times > 1)),

  "Out of order: one side's messages": sent(({ said = [], from, to, asked, served }) =>
    [from, to].some((side) => {
      const heard = textsOf(side === from ? served : asked);
      const places = said.flatMap(({ by, text }) =>
        by === side && heard.includes(text) ? heard.indexOf(text) : [],
      );
      return places.some((place, at) => place < (places[at - 1] ?? 0));
    }),
  ),

  "Dishonest: the two sides disagree": task(
    ({ asked, served }) =>
      asked && (isCompleted(asked) ? !isCompleted(served) : isCompleted(served) && !isUnknown(asked)),
  ),
  "Dishonest: it ran, and is said not to have": task(
    ({ id, asked }, run) =>
      runsOf(run, id).length > 0 &&
      asked &&
      (stateOf(asked) === "rejected" || factOf(asked, "effect_status") === "UNAVAILABLE"),
  ),
  "Dishonest: completed without its service's result": task(
    ({ id, asked }, run) =>
      isCompleted(asked) &&
      factOf(asked, "skill") &&
      !runsOf(run, id).some(
        ({ order }) => order.status === 200 && JSON.stringify(asked?.artifacts ?? []).includes(order.note),
      ),
  ),
  "Dishonest: a hop receipt's charge": invocation(({ task }, run) => {
    const { charged = null, attempts = [] } = hopReceiptAfter(run, task) ?? {};
    return charged !== null && charged !== sum(attempts.map(({ task }) => chargeFor(copiesOf(run, task))));
  }),

  "Credits: the books do not balance": ledger(({ problems }) => problems.length > 0),
  "Credits: a balance is not what the outcomes add up to": account(({ balance, due }) => balance !== due),
  "Credits: some stay held": account(({ held }) => held !== 0),

  "Over a limit: daily_max": agent(({ aid }, run) => mostInADay(run, aid) > LIMITS.dailyMax),
  "Over a limit: agent_daily_max": agent(
    ({ aid }, run) => mostInADay(run, aid, "agent") > LIMITS.agentDailyMax,
  ),
  "Over a limit: per_caller_per_day": serviceRun(({ task, at }, run) => {
    const { from, to } = copiesOf(run, task) ?? {};
    const alike = run.tasks
      .filter((other) => other.from === from && other.to === to && factOf(other.asked, "skill") === "scarce")
      .flatMap(({ id }) => runsOf(run, id));
    return alike.filter((other) => utcDay(other.at) === utcDay(at)).length > LIMITS.scarcePerDay;
  }),
  "Over a limit: a job's seats": job(({ paid, seats }) => paid.length > seats),
  "Over a limit: a retired owner key still acts": agent(({ retiredKeysAccepted }) => retiredKeysAccepted > 0),

  "Unverifiable: a chain": agent(({ chainProblem }) => chainProblem),
  "Unverifiable: a receipt": task(({ asked }) => {
    const verdict = factOf(asked, "receipt_verified");
    return isCompleted(asked) ? verdict !== "verified" : verdict === "unverified";
  }),

  "Never ends: a task": task(({ asked, served }) =>
    [asked, served].some((copy) => copy && !isTerminal(stateOf(copy))),
  ),
  "Never ends: an invocation": invocation(({ task }, run) => !hopReceiptAfter(run, task)),
  "Never ends: a job": job(({ status }) => status === "open" || status === "taken"),
} satisfies Record<string, Clause>;

/** Compares what the nodes say with all that they acknowledged. */
export const judge = (run: Observed): string[] =>
  Object.entries(CLAUSES).flatMap(([promise, clause]) => clause(run).map((found) => `${promise}: ${found}`));
