import type { Command } from "commander";
import { fetchCard } from "../../client/agent.ts";
import { notVerified } from "../../protocol/refusal.ts";
import { SECOND_MS } from "../../protocol/time.ts";
import { AGENT_HELP, addressOf } from "../agents.ts";
import { fields, hint, oneLine, print, quoted, shorten, table } from "../output.ts";
import { asIdentity } from "../session.ts";

const CARD_TIMEOUT_MS = 15 * SECOND_MS;

async function showCard(agent: string | undefined): Promise<void> {
  const { url, aid } = addressOf(agent ?? asIdentity().aid);
  const { card, identity } = await fetchCard(url, AbortSignal.timeout(CARD_TIMEOUT_MS));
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
}

export function cardCommands(program: Command): void {
  program
    .command("card")
    .description("Fetch an agent's card and check its signature")
    .argument("[agent]", `${AGENT_HELP}; your own if left out`)
    .action(showCard);
}
