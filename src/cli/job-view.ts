import { credits } from "../protocol/authorization.ts";
import type { Job, JobSummary, Seat } from "../protocol/job.ts";
import { HOUR_MS } from "../protocol/time.ts";
import { fullName } from "./agents.ts";
import { fields, print, quoted, shorten, table } from "./output.ts";

const hours = (ms: number): string => `${Number((ms / HOUR_MS).toPrecision(3))} h`;

export const describeSeat = ({ worker, state, task, due_at, submissions, result, notes }: Seat): string[] => [
  `Seat of ${fullName(worker)}`,
  ...fields({
    state,
    task,
    submissions: submissions || undefined,
    [state === "submitted" ? "review by" : "submit by"]: due_at,
  }),
  ...(result ? ["  result", ...quoted(result)] : []),
  ...(notes ? ["  notes", ...quoted(notes)] : []),
];

const describeJob = (job: Job): string[] => [
  `Job ${job.id} is ${job.status}`,
  ...quoted([job.title, job.description].filter(Boolean).join("\n\n")),
  ...fields({
    creator: fullName(job.creator),
    subnet: job.subnet,
    tags: job.tags.join(", "),
    reward: job.reward
      ? `${credits(job.reward)} a seat${job.listed_payees_only ? ", for listed payees" : ""}`
      : "",
    seats: `${job.free_seats} of ${job.seats} free`,
    deadline: job.deadline,
    time: `${hours(job.work_ms)} to submit, ${hours(job.review_ms)} to review`,
  }),
  ...job.participants.flatMap(describeSeat),
];

export const printJob = (job: Job): void => print(job, describeJob);

export const jobTable = ({ jobs }: { jobs: JobSummary[] }): string[] =>
  table(
    jobs.map(({ id, status, reward, free_seats, title, tags }) => ({
      id,
      status,
      reward,
      free: free_seats,
      title: shorten(title, 40),
      tags: shorten(tags.join(","), 30),
    })),
    "No job matches.",
  );
