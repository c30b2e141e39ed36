import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Caller } from "../../runtime/caller.ts";
import type { Identity, IdentityHandlers } from "../context.ts";
import type { StoredTask } from "../tasks/task-table.ts";
import { pageOf, viewOf } from "../tasks/view.ts";
import { listTasks } from "./caller-list.ts";
import { cancelTask } from "./cancel.ts";
import { tallyKey } from "./tallies.ts";

export function callersTask({ tasks }: Identity, id: string, caller: Caller): StoredTask {
  const task = tasks.find("provider", id);
  if (task?.peer !== caller.id) throw new Refusal("task_not_found", "Task not found.");
  return task;
}

export const callerHandlers = {
  "a2a.get": (identity, { id, historyLength }, { caller }) =>
    viewOf(identity, callersTask(identity, id, caller), { historyLength }),

  "a2a.cancel": (identity, { id }, { caller }) =>
    viewOf(identity, cancelTask(identity, callersTask(identity, id, caller), "canceled_by_requester")),

  "a2a.list": (identity, request, call) => {
    const { pageSize, historyLength, includeArtifacts } = request;
    // Anonymous tasks are never tallied by caller, so anonymous callers end here too.
    if (identity.tallies.get(tallyKey.tasksOf(call.caller.id)).total === 0) {
      call.leaveNoTrace();
      return { tasks: [], nextPageToken: "", pageSize, totalSize: 0 };
    }
    const { candidates, totalSize } = listTasks(identity, call.caller.id, request);
    const page = pageOf(candidates, pageSize);
    const last = candidates.length > page.length ? page.at(-1) : undefined;
    return {
      tasks: page.map((task) =>
        viewOf(identity, task, { historyLength, withoutArtifacts: !includeArtifacts }),
      ),
      nextPageToken: last ? `${last.statusAt}.${last.n}` : "",
      pageSize,
      totalSize,
    };
  },
} satisfies IdentityHandlers;
