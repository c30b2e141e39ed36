// For each clause, a change to what the nodes said in a sound run, which that clause must notice.
import type { Task } from "../../../src/client/index.ts";
import { HOP_RECEIPT } from "../../../src/protocol/invocation.ts";
import { LIMITS } from "../workload.ts";
import type { CLAUSES } from "./clauses.ts";
import type { Copies, Observed } from "./observe.ts";
import { factOf, isCompleted } from "./reading.ts";

type Forgery = (run: Observed) => void;
type Lists = "tasks" | "agents" | "jobs" | "subnets" | "files" | "ledgers";

const each =
  <List extends Lists>(
    list: List,
    change: (item: Observed[List][number]) => Partial<Observed[List][number]>,
  ) =>
  (run: Observed) => {
    for (const item of run[list]) Object.assign(item, change(item));
  };

const eachCopy = (side: "asked" | "served", change: (task: Task) => Partial<Task>) =>
  each("tasks", ({ [side]: task }: Copies) => ({ [side]: task && { ...task, ...change(task) } }));

const stating = (facts: Task["metadata"]) => (task: Task) => ({ metadata: { ...task.metadata, ...facts } });
const failed = () => ({ status: { state: "TASK_STATE_FAILED" as const } });
const doubled = <Item>(items: Item[] = []) => [...items, ...items];

const runningTwice: Forgery = (run) => void run.runs.push(...run.runs);

const without = (type: string) =>
  each("agents", ({ records }) => ({ records: records.filter((record) => record.type !== type) }));

const overspending = (amount: number) =>
  each("agents", ({ records }) => ({
    records: records.map((record) => ({ ...record, data: { ...record.data, amount } })),
  }));

const eachAccount = (change: { balance?: number; held?: number }) =>
  each("ledgers", ({ accounts }) => ({ accounts: accounts.map((account) => ({ ...account, ...change })) }));

export const FORGERIES: Record<keyof typeof CLAUSES, Forgery> = {
  "Lost: a task": each("tasks", () => ({ asked: undefined })),
  "Lost: a task's end": eachCopy("served", failed),
  "Lost: a message, by its sender": eachCopy("asked", () => ({ history: [] })),
  "Lost: a message, on its way": eachCopy("asked", ({ history }) => ({
    history: history?.filter(({ role }) => role === "ROLE_USER"),
  })),
  "Lost: delivered mail": each("agents", () => ({ inbox: [] })),
  "Lost: an outcome, though both nodes came back": eachCopy(
    "asked",
    stating({ "anet.reason": "timeout", "anet.receipt": undefined }),
  ),
  "Lost: a call that ran": each("tasks", () => ({ served: undefined })),
  "Lost: a task's record": without("anet.delegation.received"),
  "Lost: a rotation": without("anet.identity.rotated"),
  "Lost: submitted work": each("jobs", () => ({ paid: [] })),
  "Lost: a change to a subnet": each("subnets", ({ listed }) => ({ listed: listed.slice(1) })),
  "Lost: a file": each("files", () => ({ kept: undefined })),
  "Lost: a file's copy": each("files", () => ({ copy: undefined })),
  "Lost: rent": each("files", ({ kept, expiresAt }) => ({ kept: kept && { ...kept, expiresAt } })),

  "Twice: a call": runningTwice,
  "Twice: an invocation": runningTwice,
  "Twice: a message": eachCopy("served", ({ history }) => ({ history: doubled(history) })),
  "Twice: mail": each("agents", ({ inbox }) => ({ inbox: doubled(inbox) })),
  "Twice: a task's record": each("agents", ({ records }) => ({ records: doubled(records) })),

  "Out of order: one side's messages": eachCopy("served", ({ history }) => ({
    history: history?.toReversed(),
  })),

  "Dishonest: the two sides disagree": eachCopy("asked", failed),
  "Dishonest: it ran, and is said not to have": eachCopy(
    "asked",
    stating({ "anet.effect_status": "UNAVAILABLE" }),
  ),
  "Dishonest: completed without its service's result": eachCopy("asked", () => ({ artifacts: [] })),
  "Dishonest: a hop receipt's charge": eachCopy("served", (task) =>
    isCompleted(task) ? failed() : { status: { state: "TASK_STATE_COMPLETED" } },
  ),

  "Credits: the books do not balance": each("ledgers", () => ({ problems: ["An account is misstated."] })),
  "Credits: a balance is not what the outcomes add up to": eachCopy("served", (task) =>
    factOf(task, "skill") === "paid" ? failed() : {},
  ),
  "Credits: some stay held": eachAccount({ held: 1 }),

  "Over a limit: daily_max": overspending(LIMITS.dailyMax + 1),
  "Over a limit: agent_daily_max": overspending(LIMITS.agentDailyMax + 1),
  "Over a limit: per_caller_per_day": runningTwice,
  "Over a limit: a job's seats": each("jobs", ({ paid }) => ({ paid: doubled(paid) })),
  "Over a limit: a retired owner key still acts": each("agents", () => ({ retiredKeysAccepted: 1 })),

  "Unverifiable: a chain": each("agents", () => ({ chainProblem: "A record was changed." })),
  "Unverifiable: a receipt": eachCopy("asked", stating({ "anet.receipt_verified": "unverified" })),

  "Never ends: a task": eachCopy("served", () => ({ status: { state: "TASK_STATE_WORKING" } })),
  "Never ends: an invocation": eachCopy("asked", stating({ [HOP_RECEIPT]: undefined })),
  "Never ends: a job": each("jobs", () => ({ status: "open" as const })),
};
