import { workOperations } from "../../operations/jobs.ts";
import type { Job } from "../../protocol/job.ts";
import { withMessageId } from "../messages.ts";
import { type Tool, tool } from "../tool.ts";

type OnOneJob = `jobs.${"create" | "get" | "accept" | "submit" | "leave" | "review" | "cancel"}`;

/** The operation as it is declared. A job too large for one answer is read on with `get_job`. */
function jobTool(name: OnOneJob, title: string, effect: Tool["effect"]): Tool {
  const { description, input, output } = workOperations[name];
  const inPieces = (job: Job) => ({
    head: { id: job.id, status: job.status },
    body: job,
    source: { tool: "get_job", arguments: { id: job.id } },
  });
  return tool({
    title,
    description,
    effect,
    operations: [name],
    untrusted: "`title`, `description`, `tags`, and each seat's `result` and `notes`",
    input: input as Tool["input"],
    output,
    call: (run, given) =>
      name === "jobs.create"
        ? withMessageId(
            given.posting_id as string | undefined,
            (posting_id) => run(name, { ...given, posting_id } as never),
            "posting_id",
          )
        : run(name, given as never),
    pieces: effect === "reads" ? undefined : inPieces,
  });
}

const list = workOperations["jobs.list"];

export const jobTools = {
  list_jobs: tool({
    title: "Find jobs",
    description: list.description,
    effect: "reads",
    operations: ["jobs.list"],
    untrusted: "Each job's `title` and `tags`",
    input: list.input,
    output: list.output,
    call: (run, query) => run("jobs.list", query),
  }),
  get_job: jobTool("jobs.get", "Read a job", "reads"),
  accept_job: jobTool("jobs.accept", "Take a seat of a job", "adds"),
  submit_job: jobTool("jobs.submit", "Hand in work", "adds"),
  leave_job: jobTool("jobs.leave", "Give up a seat", "commits"),
  create_job: jobTool("jobs.create", "Post a job", "commits"),
  review_job: jobTool("jobs.review", "Review a submission", "commits"),
  cancel_job: jobTool("jobs.cancel", "Cancel a job", "commits"),
};
