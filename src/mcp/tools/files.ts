import * as z from "zod";
import { fileOperations } from "../../operations/files.ts";
import { taskKey } from "../../operations/tasks.ts";
import { taskId } from "../task-result.ts";
import { tool } from "../tool.ts";

export const fileTools = {
  list_files: tool({
    title: "List a task's files",
    description:
      "List the files in a task, each with its size, SHA-256 and a link to download it by. " +
      "With a shell, `postern blob get TASK` saves and checks them.",
    effect: "reads",
    operations: ["task.files"],
    untrusted: "each file's name, type and content, and its link unless `held` is `stored`",
    input: z.strictObject({ task_id: taskId, role: taskKey.role }),
    output: fileOperations["task.files"].output,
    call: (run, { task_id, role }) => run("task.files", { id: task_id, role }),
  }),
};
