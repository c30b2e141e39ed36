import { type Command, InvalidArgumentError } from "commander";
import { PUBLIC_CALL_DAYS, retention } from "../../protocol/config.ts";
import { confirmChanges } from "../changes.ts";
import { counted, print } from "../output.ts";
import { asIdentity } from "../session.ts";

const daysIn = (period: string): number => (period === "forever" ? Infinity : Number.parseInt(period, 10));

const inWords = (period: string): string =>
  period === "forever" ? "forever" : `${counted(daysIn(period), "day")}, counted from when a task ends`;

const publicDays = (period: string): number => Math.min(daysIn(period), PUBLIC_CALL_DAYS);

const report = (period: string) => ({ content_retention: period, public_calls: `${publicDays(period)}d` });

function validPeriod(text: string): string {
  if (retention.safeParse(text).success) return text;
  throw new InvalidArgumentError("Give 1d to 3650d, or forever.");
}

async function show(): Promise<void> {
  const { content_retention: period } = await asIdentity().run("config.show", {});
  print(
    report(period),
    () =>
      `Task content retention is ${inWords(period)} (public calls: ${counted(publicDays(period), "day")}).`,
  );
}

async function set(period: string): Promise<void> {
  const me = asIdentity();
  const apply = (dry_run: boolean) =>
    me.run("config.apply", { config: { content_retention: period }, dry_run });
  await confirmChanges(me, "Change how long task content is kept:", await apply(true));
  const { expiring, expiring_logs } = await apply(false);
  print(
    { ...report(period), expiring, expiring_logs },
    () => `Task content retention is now ${inWords(period)}.`,
  );
}

export function retentionCommands(program: Command): void {
  program
    .command("retention")
    .description("Show how long task content is kept; evidence is kept for good")
    .action(show)
    .command("set")
    .description("★ Change the period; it asks again before it deletes content")
    .argument("<period>", "1d to 3650d, or forever", validPeriod)
    .action(set);
}
