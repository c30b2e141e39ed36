// What the clauses read from an observed run.
import type { Task } from "../../../src/client/index.ts";
import { hopReceiptOf, NEXT_ATTEMPT } from "../../../src/protocol/invocation.ts";
import { stateOf } from "../../../src/protocol/task-state.ts";
import { DAY_MS } from "../../../src/protocol/time.ts";
import { PRICE, RENT_DAYS } from "../workload.ts";
import type { Copies, Observed } from "./observe.ts";

export const factOf = (task: Task | undefined, name: string) => task?.metadata?.[`anet.${name}`];
export const isCompleted = (task: Task | undefined) => task !== undefined && stateOf(task) === "completed";
export const isUnknown = (task: Task | undefined) => factOf(task, "effect_status") === "UNVERIFIED";
export const textsOf = (task: Task | undefined) => task?.history?.map(({ parts }) => parts[0]?.text) ?? [];
export const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);
export const hasRepeat = (items: unknown[]) => new Set(items).size < items.length;

export const runsOf = ({ runs }: Observed, id: string) => runs.filter(({ task }) => task === id);

export const recordsOf = ({ agents }: Observed, aid: string, type: string) =>
  agents.find((agent) => agent.aid === aid)?.records.filter((record) => record.type === `anet.${type}`) ?? [];

export const inboxOf = ({ agents }: Observed, aid: string) =>
  agents.find((agent) => agent.aid === aid)?.inbox ?? [];

export const copiesOf = ({ tasks }: Observed, id: unknown) => tasks.find((task) => task.id === id);

/** Each task that was acknowledged, with what both sides have of it. */
export const sentTasks = (run: Observed) =>
  run.sent.map((sent) => ({ asked: undefined, served: undefined, ...copiesOf(run, sent.id), ...sent }));

/** Undefined if the invocation's last attempt has none. */
export function hopReceiptAfter(run: Observed, id: unknown): ReturnType<typeof hopReceiptOf> {
  const asked = copiesOf(run, id)?.asked;
  const next = asked?.metadata?.[NEXT_ATTEMPT];
  return next ? hopReceiptAfter(run, next) : asked && hopReceiptOf(asked);
}

/** What the task earned its provider. */
export function chargeFor(copies: Copies | undefined): number {
  if (!isCompleted(copies?.served)) return 0;
  const isPriced = /^(paid|slot\.)/.test(String(factOf(copies?.served, "skill")));
  return isPriced ? PRICE : Number(factOf(copies?.served, "fee") ?? 0);
}

export const rentsPaid = ({ kept, expiresAt }: Observed["files"][number]): number =>
  kept ? Math.floor((kept.expiresAt - expiresAt) / (RENT_DAYS * DAY_MS)) : 0;

/** Its grants, plus what it earned, less what it got: worked out here, not by the ledger. */
export function balanceDue(run: Observed, origin: string, aid: string): number {
  const moves = [
    ...run.tasks.map((task) => ({ at: task.to, payer: task.from, payee: task.to, amount: chargeFor(task) })),
    ...run.jobs.flatMap(({ creator, paid, reward }) =>
      paid.map((payee) => ({ at: creator, payer: creator, payee, amount: reward })),
    ),
    ...run.files.map((file) => ({ at: file.owner, payer: file.owner, payee: "", amount: rentsPaid(file) })),
  ].filter(({ at }) => run.agents.some((agent) => agent.aid === at && agent.origin === origin));
  return sum([
    ...run.grants.map((grant) => (grant.origin === origin && grant.to === aid ? grant.amount : 0)),
    ...moves.map(({ payer, payee, amount }) => (payee === aid ? amount : payer === aid ? -amount : 0)),
  ]);
}
