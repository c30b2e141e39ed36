import type { Task, TaskStatus } from "./a2a.ts";
import { SECOND_MS } from "./time.ts";

/** Each state's name in the CLI and the API, and on the A2A wire. */
export const WIRE_STATE = {
  submitted: "TASK_STATE_SUBMITTED",
  working: "TASK_STATE_WORKING",
  "input-required": "TASK_STATE_INPUT_REQUIRED",
  "auth-required": "TASK_STATE_AUTH_REQUIRED",
  completed: "TASK_STATE_COMPLETED",
  failed: "TASK_STATE_FAILED",
  canceled: "TASK_STATE_CANCELED",
  rejected: "TASK_STATE_REJECTED",
} as const satisfies Record<string, TaskStatus["state"]>;

export type State = keyof typeof WIRE_STATE;

export const STATES = Object.keys(WIRE_STATE) as [State, ...State[]];

const STATE_OF_WIRE = Object.fromEntries(STATES.map((state) => [WIRE_STATE[state], state]));

export const fromWireState = (wire: TaskStatus["state"]): State => STATE_OF_WIRE[wire] as State;

export const stateOf = (task: Pick<Task, "status">): State => fromWireState(task.status.state);

/** A terminal state never changes. */
export const isTerminal = (state: State): boolean =>
  state === "completed" || state === "failed" || state === "canceled" || state === "rejected";

/** How long a request waits for its task to settle, unless it says. */
export const DEFAULT_WAIT_MS = 30 * SECOND_MS;

/** Nothing more happens to such a task unless its requester acts. */
export const isSettled = (state: State): boolean => state !== "submitted" && state !== "working";

/** 0 if there is none, or if another node has put something else there. */
export function stateSeqOf({ metadata }: Pick<Task, "metadata">): number {
  const seq = metadata?.["anet.state_seq"];
  return Number.isSafeInteger(seq) ? Number(seq) : 0;
}

export const TASK_ROLES = ["provider", "requester"] as const;
export type TaskRole = (typeof TASK_ROLES)[number];

/** The caller's standing when its task was admitted. */
export type Trust = "local" | "trusted" | "peer" | "public";

/** The role in which this side of the task writes its messages. */
export const ownRoleIn = ({ metadata }: Pick<Task, "metadata">) =>
  metadata?.["anet.role"] === "provider" ? "ROLE_AGENT" : "ROLE_USER";

/** One of the `anet.*` entries in a task's metadata. */
export function noted(task: Task, name: string): string | undefined {
  const value = task.metadata?.[`anet.${name}`];
  return value === undefined ? undefined : String(value);
}
