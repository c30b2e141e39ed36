import { callObject } from "../../durable-objects/runtime/call-object.ts";
import { mayRun, type Wait } from "../operations/declare.ts";
import {
  declarationOf,
  type Input,
  isShared,
  type OperationName,
  type OperationOf,
  type Output,
} from "../operations/index.ts";
import type { Task } from "../protocol/a2a.ts";
import { NEXT_ATTEMPT } from "../protocol/invocation.ts";
import { unauthorized } from "../protocol/refusal.ts";
import { isTerminal, stateOf } from "../protocol/task-state.ts";
import { validate } from "../protocol/validate.ts";
import { awaitArrival } from "./arrivals.ts";
import { directoryHandlers } from "./directory.ts";
import type { Session, WorkerHandlers } from "./request.ts";
import { restoreHandlers } from "./restore.ts";
import { keyOf, watchTask } from "./watch.ts";

/** These are run by the Worker, which asks objects as it needs to. Any other goes straight to its object. */
const IN_WORKER: Partial<WorkerHandlers> = {
  ...directoryHandlers,
  ...restoreHandlers,
  "inbound.next": awaitArrival,
} satisfies WorkerHandlers<OperationOf<"directory">> & Partial<WorkerHandlers>;

/** Runs an operation for any transport: checks the input, asks the object, and holds the wait if it has one. */
export async function execute<Name extends OperationName>(
  session: Session,
  name: Name,
  given: unknown,
): Promise<Output<Name>> {
  const { object, role, input: schema, wait } = declarationOf(name);
  const { kind } = session.envelope.credential;
  if (kind === "anonymous" && !mayRun(role, "anonymous")) throw unauthorized();
  // Left to the object, this refusal would tell a private one from one that does not exist.
  if (isShared(object) && kind !== "anonymous" && kind !== "peer") throw unauthorized();
  const input = validate(schema, given) as Input<Name>;
  const inWorker = IN_WORKER[name];
  if (inWorker) return inWorker(session, input);
  const output = await callObject(session.env, session.objectName, name, session.envelope, input);
  return wait ? (awaitAttempts(session, output as Task, wait(input)) as Promise<Output<Name>>) : output;
}

async function awaitAttempts(session: Session, first: Task, wait: Wait): Promise<Task> {
  const until = Date.now() + wait.ms;
  const task = await awaitTask(session, first, wait);
  const id = task.metadata?.[NEXT_ATTEMPT];
  if (typeof id !== "string" || wait.thisTaskOnly) return task;
  const next = await readTask(session, {
    id,
    role: "requester",
    history: wait.historyLength,
    withoutContent: false,
  });
  return awaitAttempts(session, next, { ...wait, ms: Math.max(0, until - Date.now()) });
}

const readTask = ({ env, objectName, envelope }: Session, input: Input<"task.read">): Promise<Task> =>
  callObject(env, objectName, "task.read", { ...envelope, credential: { kind: "node" } }, input);

async function awaitTask(session: Session, task: Task, { ms, done, historyLength }: Wait): Promise<Task> {
  if (ms === 0 || isTerminal(stateOf(task)) || done(task)) return task;
  let changed = false;
  for await (const frame of watchTask(session, task, ms)) {
    changed = true;
    if (done(frame)) break;
  }
  if (!changed) return task;
  // What the operation kept from its caller stays kept.
  const withoutContent = !task.history && !task.metadata?.["anet.history_omitted"];
  return readTask(session, { ...keyOf(task), history: historyLength, withoutContent });
}
