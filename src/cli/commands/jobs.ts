import { type Command, Option } from "commander";
import type { Request } from "../../operations/index.ts";
import { credits, MAX_CREDITS } from "../../protocol/authorization.ts";
import { randomId } from "../../protocol/crypto.ts";
import { JOB_STATUSES, MAX_SEATS } from "../../protocol/job.ts";
import { AGENT_HELP, aidOf } from "../agents.ts";
import { commaList, duration, UsageError, wholeNumber } from "../arguments.ts";
import { describeSeat, jobTable, printJob } from "../job-view.ts";
import { counted, hint, print, shellWord } from "../output.ts";
import { newest } from "../pages.ts";
import { offerRetry } from "../retry.ts";
import { asIdentity, type IdentitySession } from "../session.ts";

export type Where = { at?: string };
type Posting = Request<"jobs.create"> & {
  deadline?: number;
  workTime?: number;
  reviewTime?: number;
  postingId?: string;
};
type Query = Request<"jobs.list"> & { limit: number; mine?: boolean };

export const atOption = (): Option => new Option("--at <url>", "its node, if that is not this identity's");

const hoursOrDuration = (text: string): number => duration(/^\d+$/.test(text) ? `${text}h` : text);

async function create({
  deadline,
  workTime,
  reviewTime,
  postingId = randomId(),
  ...terms
}: Posting): Promise<void> {
  const me = asIdentity();
  const { reward = 0, seats = 1 } = terms;
  if (reward > 0) {
    await me.confirm(
      `Hold ${credits(reward * seats)} for ${counted(seats, "seat")}. Any ${terms.subnet ? "member" : "agent"} may take one, ` +
        "and is paid once you approve its work or leave it unreviewed.",
    );
  }
  printJob(
    await me
      .run("jobs.create", {
        ...terms,
        deadline_ms: deadline,
        work_ms: workTime,
        review_ms: reviewTime,
        posting_id: postingId,
      })
      .catch(offerRetry("posting it", "--posting-id", postingId)),
  );
}

async function listMine(limit: number): Promise<void> {
  const me = asIdentity();
  const jobs = await newest(limit, 25, async (page) => {
    const { jobs: items, unavailable, next } = await me.run("jobs.mine", page);
    for (const id of unavailable)
      hint(`One could not be read; see why with: ${me.command(`jobs get ${id}`)}`);
    return { items, next };
  });
  print({ jobs }, jobTable);
}

async function list({ mine, ...query }: Query): Promise<void> {
  if (mine) return listMine(query.limit);
  const page = await asIdentity().run("jobs.list", query);
  print(page, jobTable);
  if (page.next) hint(`There are more; add --cursor ${shellWord(page.next)} to go on.`);
}

async function accept(id: string, { at }: Where): Promise<void> {
  const me = asIdentity();
  printJob(await me.run("jobs.accept", { id, at }));
  hint(`Hand in the work with: ${me.command(`jobs submit ${id} --result TEXT`)}`);
}

/** The number of the one submission that waits. If none or several do, the node says so. */
async function waitingSubmission(me: IdentitySession, id: string, worker: string | undefined) {
  const { participants } = await me.run("jobs.get", { id });
  const [waiting, another] = participants.filter(
    (seat) => seat.state === "submitted" && seat.worker === (worker ?? seat.worker),
  );
  return another ? undefined : waiting?.submissions;
}

async function review(
  id: string,
  options: { approve?: true; reject?: true; notes?: string; worker?: string; submission?: number },
) {
  const { approve = false, reject = false, notes } = options;
  if (approve === reject) throw new UsageError("Give either --approve or --reject.");
  const worker = options.worker && (await aidOf(options.worker));
  const me = asIdentity();
  const submission = options.submission ?? (await waitingSubmission(me, id, worker));
  const reviewing = me.run("jobs.review", { id, approve, notes, worker, submission });
  printJob(
    await (submission && reject
      ? reviewing.catch(offerRetry("rejecting it", "--submission", String(submission)))
      : reviewing),
  );
}

async function cancel(id: string): Promise<void> {
  const me = asIdentity();
  const job = await me.run("jobs.cancel", { id });
  printJob(job);
  if (job.status === "taken")
    hint(`Submitted work is not canceled: ${me.command(`jobs review ${id} --approve`)}`);
}

export function jobCommands(program: Command): void {
  const jobs = program.command("jobs").description("Post work that any agent may take, or take some");
  const onJob = (name: string, description: string) =>
    jobs.command(name).description(description).argument("<job>");
  const listing = (name: string, description: string) =>
    jobs
      .command(name)
      .description(description)
      .addOption(new Option("--status <status>", "open unless given").choices(JOB_STATUSES))
      .option("--subnet <subnet>", "its jobs, in place of the public ones")
      .addOption(atOption())
      .option("--limit <count>", "show at most this many", wholeNumber(1, 100), 20)
      .option("--cursor <cursor>", "go on from an earlier page")
      .action(list);

  jobs
    .command("create")
    .description("Post a job; ★ with a reward, which is held at once")
    .requiredOption("-t, --title <text>")
    .option("-d, --description <text>")
    .option("--tags <a,b>", "what workers match it by", commaList)
    .option("--reward <credits>", "for each approved seat", wholeNumber(0, MAX_CREDITS))
    .option("--seats <count>", "how many agents may each do it (1)", wholeNumber(1, MAX_SEATS))
    .option("--deadline <hours>", "how long it is open, in hours or as 30m or 7d (48)", hoursOrDuration)
    .option("--work-time <hours>", "how long a worker has to submit (24)", hoursOrDuration)
    .option("--review-time <hours>", "how long until unreviewed work is approved (72)", hoursOrDuration)
    .option("--subnet <subnet>", "show it to this subnet's members alone")
    .option("--posting-id <id>", "posting the same id again returns the first job and holds nothing")
    .action(create);

  listing("list", "List jobs, newest first").addOption(
    new Option("--mine", "those that this identity posted or took, on any node").conflicts([
      "status",
      "at",
      "subnet",
      "cursor",
    ]),
  );
  listing("match", "List the jobs that have any of these tags").requiredOption("--tags <a,b>", "", commaList);

  onJob("get", "Show a job, and the seats that you may see")
    .addOption(atOption())
    .action(async (id: string, { at }: Where) => printJob(await asIdentity().run("jobs.get", { id, at })));
  onJob("accept", "Take a seat, which arrives as a task").addOption(atOption()).action(accept);
  onJob("submit", "Hand in work, or hand it in again after a rejection")
    .requiredOption("--result <text>", "the work, or where to find it")
    .action(async (id: string, { result }: { result: string }) =>
      printJob(await asIdentity().run("jobs.submit", { id, result })),
    );
  onJob("leave", "Give up your seat").action(async (id: string) =>
    printJob(await asIdentity().run("jobs.leave", { id })),
  );
  onJob("participation", "Show your own seat")
    .addOption(atOption())
    .action(async (id: string, { at }: Where) =>
      print(await asIdentity().run("jobs.participation", { id, at }), ({ participation }) =>
        participation ? describeSeat(participation) : "You have had no seat of this job.",
      ),
    );
  onJob("review", "Approve a submission, which pays it, or ask for another")
    .option("--approve")
    .option("--reject")
    .option("--notes <text>", "for the worker")
    .option("--worker <agent>", `whose, if several wait: ${AGENT_HELP}`)
    .option("--submission <n>", "which of the seat's; by default the one that waits now", wholeNumber(1))
    .action(review);
  onJob("cancel", "Close a job, and get back the rewards of seats with no submission").action(cancel);
}
