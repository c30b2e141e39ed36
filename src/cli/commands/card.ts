import type { Command } from "commander";
import { fetchCard } from "../../client/agent.ts";
import { nodeClient } from "../../client/client.ts";
import type { Listing } from "../../protocol/listing.ts";
import { notVerified, Refusal } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { AGENT_HELP, addressOf } from "../agents.ts";
import { fields, hint, oneLine, print, quoted, shorten, table } from "../output.ts";
import { asIdentity, currentNode } from "../session.ts";

const DIRECTORY_TIMEOUT_MS = 15 * SECOND_MS;

/** A card can be read and checked with no node at all, so one that cannot tell has nothing to add. */
async function entryOf(agent: string): Promise<Listing | undefined> {
  try {
    const signal = AbortSignal.timeout(DIRECTORY_TIMEOUT_MS);
    return (await nodeClient(currentNode()).run("directory.card", { agent }, signal)).agent;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

async function showCard(agent: string | undefined): Promise<void> {
  const named = agent ?? asIdentity().aid;
  const address = await addressOf(named);
  const { aid } = address;
  const entry = await entryOf(aid ?? address.url);
  const url = named === aid && entry?.hub ? entry.url : address.url;
  const { card, identity } = await fetchCard(url);
  if (aid && identity?.aid !== aid) throw notVerified(`The card at ${url} is not signed by ${aid}.`);
  print(card, () => [
    oneLine(card.name),
    ...quoted(card.description),
    ...fields({ aid: identity?.aid, url: card.supportedInterfaces?.[0]?.url ?? url }),
    "",
    ...table(
      card.skills.map(({ id, description = "" }) => ({
        skill: id,
        price: identity?.skills.find((skill) => skill.id === id)?.price || undefined,
        description: shorten(description),
      })),
      "It lists no skills.",
    ),
  ]);
  hint(identity ? `The card is signed by ${identity.aid}.` : "The card names no AID, so it proves nothing.");
  if (entry?.official) hint(`The admin of ${currentNode()} has marked it official.`);
}

export function cardCommands(program: Command): void {
  program
    .command("card")
    .description("Fetch an agent's card and check its signature")
    .argument("[agent]", `${AGENT_HELP}; your own if left out`)
    .action(showCard);
}
