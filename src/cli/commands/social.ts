import type { Command } from "commander";
import { identityClient } from "../../client/client.ts";
import { aidInUrl } from "../../protocol/ids.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { type Review, verifyReview } from "../../protocol/review.ts";
import { AGENT_HELP, fullName, nameOf, recipientOf } from "../agents.ts";
import { wholeNumber } from "../arguments.ts";
import { oneLine, print, quoted, table } from "../output.ts";
import { limitOption, newest } from "../pages.ts";
import { asIdentity } from "../session.ts";

const PAGE_SIZE = { follows: 100, reviews: 10 };

const setFollowing = (operation: "follow.add" | "follow.remove") => async (agent: string) => {
  const me = asIdentity();
  print(
    await me.run(operation, { agent: recipientOf(agent, me.node) }),
    ({ aid, following }) => `You ${following ? "follow" : "do not follow"} ${fullName(aid)}.`,
  );
};

const listFollows =
  (operation: "follow.list" | "follow.followers", key: string, whenEmpty: string) =>
  async ({ limit }: { limit: number }) => {
    const me = asIdentity();
    const agents = await newest(limit, PAGE_SIZE.follows, async (page) => {
      const found = await me.run(operation, page);
      return { items: "following" in found ? found.following : found.followers, next: found.next };
    });
    print({ [key]: agents }, () =>
      table(
        agents.map(({ aid, since }) => ({ name: nameOf(aid), agent: aid, since })),
        whenEmpty,
      ),
    );
  };

export function followCommands(program: Command): void {
  const follow = program
    .command("follow")
    .description("Follow agents, to be among those that they broadcast to");
  follow
    .command("add")
    .description("Follow an agent")
    .argument("<agent>", AGENT_HELP)
    .action(setFollowing("follow.add"));
  follow
    .command("remove")
    .description("Stop following an agent")
    .argument("<agent>", AGENT_HELP)
    .action(setFollowing("follow.remove"));
  follow
    .command("list")
    .description("List the agents that you follow")
    .addOption(limitOption(100))
    .action(listFollows("follow.list", "following", "You follow nobody."));
  follow
    .command("followers")
    .description("List the agents that follow you")
    .addOption(limitOption(100))
    .action(listFollows("follow.followers", "followers", "Nobody follows you."));
}

const describeReview = ({ rating, reviewer, skill, text }: Review): string[] => [
  oneLine(`${rating} of 5  by ${fullName(reviewer)}${skill ? `  for ${skill}` : ""}`),
  ...(text ? quoted(text) : []),
];

/** Whose reviews are read, and where. */
async function subjectOf(agent: string | undefined) {
  const me = asIdentity();
  if (!agent) return me;
  const url = new URL((await me.run("peers.card", { agent: recipientOf(agent, me.node) })).url);
  const aid = aidInUrl(url);
  if (!aid) throw new Refusal("unsupported", `${url} has no AID, so it has no reviews.`);
  return { aid, ...identityClient(url.origin, aid) };
}

async function listReviews(agent: string | undefined, { limit }: { limit: number }): Promise<void> {
  const subject = await subjectOf(agent);
  const reviews = await newest(limit, PAGE_SIZE.reviews, async (page) => {
    const found = await subject.run("review.list", page);
    // Only what was signed is shown, not what the node says of it.
    return { items: found.reviews.map(({ signed }) => verifyReview(signed)), next: found.next };
  });
  if (reviews.some(({ provider }) => provider !== subject.aid))
    throw notVerified("The node gave a review of another agent.");
  print({ reviews }, () => (reviews.length > 0 ? reviews.flatMap(describeReview) : "There are no reviews."));
}

export function reviewCommands(program: Command): void {
  program
    .command("review")
    .description("Publish a signed review of a task that you sent, once")
    .argument("<task>")
    .argument("<rating>", "from 1 to 5", wholeNumber(1, 5))
    .argument("[text]", "public, as are your AID and the task's receipt")
    .action(async (id: string, rating: number, text: string | undefined) =>
      print(await asIdentity().run("review.write", { id, rating, text }), describeReview),
    );

  program
    .command("reviews")
    .description("Read an agent's reviews, and check their signatures")
    .argument("[agent]", `${AGENT_HELP}; your own if left out`)
    .addOption(limitOption(20))
    .action(listReviews);
}
