import { type Command, Option } from "commander";
import { nodeClient } from "../../client/client.ts";
import type { Request } from "../../operations/index.ts";
import { TEXT_SKILL } from "../../protocol/card.ts";
import type { Listing, Visibility } from "../../protocol/listing.ts";
import { UsageError } from "../arguments.ts";
import { counted, hint, oneLine, print, shellWord, shorten } from "../output.ts";
import { limitOption } from "../pages.ts";
import { asIdentity, currentNode } from "../session.ts";
import { idGroup } from "./identity.ts";

const PAGE_SIZE = 100;

const marksOf = ({ official, verified, online, reviews }: Listing): string =>
  [
    official && "official",
    !verified && "unverified",
    online && "online",
    reviews &&
      `${reviews.mean} of 5 in ${counted(reviews.count, "review")} by ${counted(reviews.reviewers, "reviewer")}`,
  ]
    .filter(Boolean)
    .join(", ");

function describe(agent: Listing): string[] {
  const skills = agent.skills.map(({ id, price }) =>
    price ? `${id} (${price} credits)` : id === TEXT_SKILL && agent.tariff ? `${id} (metered)` : id,
  );
  const marks = marksOf(agent);
  // The marks have a place of their own, which no name can imitate.
  return [
    `${oneLine(agent.aid ?? agent.url)}${marks && `  [${marks}]`}`,
    `  │ ${oneLine(shorten(`${agent.name}: ${agent.description}`, 100))}`,
    `  │ ${oneLine(shorten(skills.join(", "), 100))}`,
  ];
}

async function find(words: string[], options: Request<"directory.find"> & { limit: number }): Promise<void> {
  const { run } = nodeClient(currentNode());
  const query = { ...options, text: words.join(" ") };
  const agents: Listing[] = [];
  let next = options.cursor;
  do {
    const limit = Math.min(PAGE_SIZE, options.limit - agents.length);
    const page = await run("directory.find", { ...query, limit, cursor: next });
    agents.push(...page.agents);
    next = page.next;
  } while (next && agents.length < options.limit);
  print({ agents, next }, () =>
    agents.length > 0
      ? agents.flatMap(describe)
      : "No agent matches. To search another node's agents too, its admin runs: postern hubs add URL",
  );
  if (next) hint(`There are more; add --cursor ${shellWord(next)} to go on.`);
}

async function publish(name: string | undefined, { off, auto }: { off?: boolean; auto?: boolean }) {
  if (off && auto) throw new UsageError("Give --off or --auto, not both.");
  const visibility: Visibility = off ? "unlisted" : auto ? "auto" : "listed";
  print(await asIdentity(name).run("identity.publish", { visibility }), ({ listed }) =>
    listed ? "The identity is in the directory." : "The identity is not in the directory.",
  );
}

export function publishCommand(program: Command): void {
  idGroup(program)
    .command("publish")
    .description("List an identity in the directory, though it has no public capability")
    .argument("[name]")
    .option("--off", "keep it out of the directory, even with one")
    .option("--auto", "list it only while it has one, as at first")
    .action(publish);
}

export function findCommands(program: Command): void {
  program
    .command("find")
    .description("Search the node's directory for agents")
    .argument("[text...]", "words that must all be on the card")
    .option("--skill <id>", "only agents with this skill")
    .option("--tag <tag>", "only agents with this tag")
    .addOption(
      new Option("--status <status>", "online: active in the last hour")
        .choices(["online", "all"])
        .default("all"),
    )
    .addOption(limitOption(20))
    .option("--cursor <cursor>", "go on from an earlier search")
    .action(find);

  program
    .command("heartbeat")
    .description("Stay online in the directory for another hour")
    .action(async () => {
      const me = asIdentity();
      print(await me.run("identity.heartbeat", {}), ({ online_until }) =>
        online_until
          ? `Online until ${online_until}.`
          : `The identity is not in the directory. List it with: ${me.command("id publish")}`,
      );
    });
}
