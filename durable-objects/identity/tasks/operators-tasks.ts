import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { StoredTask } from "./task-table.ts";

/** Each request on a task that the operator sent to their own identity is acted on as the operator's word. */
export function checkMayContinue(task: StoredTask, { role }: Caller): void {
  if (role !== "operator" && (task.notes.ownCall || task.trust === "local"))
    throw new Refusal("forbidden", `Task ${task.id} is the operator's own, and takes only their messages.`);
}
