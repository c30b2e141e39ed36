import { type Command, InvalidArgumentError, Option } from "commander";
import { AUDIENCES } from "../../protocol/config.ts";
import { MAX_WINDOW } from "../../protocol/listen.ts";
import { parseUnixUrl } from "../../protocol/local-service.ts";
import { DAY_MS, MINUTE_MS } from "../../protocol/time.ts";
import { duration, wholeNumber } from "../arguments.ts";
import type { ListenFlags } from "../listen/start.ts";
import { counted, print, table } from "../output.ts";
import { asIdentity } from "../session.ts";

function webUrl(text: string): string {
  if (/^https?:$/.test(URL.parse(text)?.protocol ?? "")) return text;
  throw new InvalidArgumentError("Give a URL such as http://127.0.0.1:8080/");
}

const handlerUrl = (text: string): string => (parseUnixUrl(text) ? text : webUrl(text));

function header(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ""] = /^([\w!#$%&'*+.^`|~-]+):[ \t]*([\t\x20-\x7e]*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("Give a header such as 'Authorization: Bearer TOKEN'.");
  return { ...earlier, [name.toLowerCase()]: value };
}

function timeLimit(text: string): number {
  const ms = duration(text);
  if (ms > 0 && ms <= DAY_MS) return ms;
  throw new InvalidArgumentError("Give a duration from 1s to 24h.");
}

async function showStatus(): Promise<void> {
  print(await asIdentity().run("listen.status", {}), ({ listeners, waiting }) => [
    ...table(
      listeners.map(({ since, from, handling, serves }) => ({
        since,
        from,
        handling,
        serves: serves.join(", "),
      })),
      "No listener is connected.",
    ),
    `${counted(waiting, "event")} not yet handled.`,
  ]);
}

export function listenCommands(program: Command): void {
  const options = [
    new Option(
      "--exec <command>",
      "answer with the output of this shell line, which reads the event",
    ).conflicts(["completeUrl", "forward"]),
    new Option("--complete-url <url>", "answer with what this URL returns for the event")
      .argParser(handlerUrl)
      .conflicts("forward"),
    new Option("--forward <url>", "answer through this A2A server").argParser(webUrl),
    new Option("--reply-header <header>", "a header for either of those; repeatable").argParser(header),
    new Option("--runtime <kind>", "only pass the event on").choices(["http", "command", "log"]),
    new Option("--wake-url <url>", "where the http runtime posts it")
      .argParser(handlerUrl)
      .conflicts("wakeExec"),
    new Option("--wake-header <header>", "a header for --wake-url; repeatable").argParser(header),
    new Option("--wake-exec <command>", "the shell line that the command runtime runs"),
    new Option("--serve <config>", "serve this file's unix:// and loopback capabilities"),
    new Option("--from <whom>", "whose events to take; for a command, always trusted").choices(AUDIENCES),
    new Option("--concurrency <n>", "events at once; 1 for a command, otherwise 8").argParser(
      wholeNumber(1, MAX_WINDOW),
    ),
    new Option("--timeout <duration>", "time for one event")
      .argParser(timeLimit)
      .default(10 * MINUTE_MS, "10m"),
    new Option("--no-dedupe", "handle an event again if the node sends it again"),
    new Option("--status", "list the connected listeners, and exit"),
  ];
  const command = program
    .command("listen")
    .description("Take tasks and capability calls on a machine with no public address")
    .action(async (flags: ListenFlags & { status?: boolean }) =>
      flags.status ? showStatus() : (await import("../listen/start.ts")).listen(flags),
    );
  for (const option of options) command.addOption(option);
}
