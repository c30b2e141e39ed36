import { MIB } from "../protocol/bytes.ts";
import { type AgentCard, agentCard, type CardIdentity, verifyCard } from "../protocol/card.ts";
import { aidInUrl, cardUrlOf } from "../protocol/ids.ts";
import { parseJson } from "../protocol/json.ts";
import { notVerified, Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";
import { type Reach, urlProblem } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { exchange, NoAnswer } from "./link.ts";

const MAX_CARD_BYTES = MIB;

export interface RemoteCard {
  card: AgentCard;
  /** Present if a Postern identity signed the card. */
  identity?: CardIdentity;
}

/** The card under an agent's URL. Throws `NoAnswer` if the host is down. */
export async function fetchRemoteCard(agentUrl: string, reach: Reach): Promise<RemoteCard> {
  const url = cardUrlOf(agentUrl);
  const problem = urlProblem(url, reach);
  if (problem) throw new Refusal("bad_request", `The agent's URL ${problem}.`);

  const request = {
    url,
    method: "GET",
    headers: { "A2A-Version": "1.0" },
    reach,
    timeoutMs: 15 * SECOND_MS,
  } as const;
  const { status, body } = await exchange(request, MAX_CARD_BYTES);
  if (status !== 200)
    throw new Refusal(
      "unknown_agent",
      `No agent card is at ${url} (HTTP ${status}). Give the agent's own URL; on a Postern node it ends in /agents/<aid>/.`,
    );
  let card: AgentCard;
  try {
    card = validate(agentCard, parseJson(body));
  } catch (error) {
    throw new Refusal("unknown_agent", `${url} is not an agent card. ${(error as Error).message}`);
  }
  const identity = verifyCard(card);
  const expected = aidInUrl(new URL(url));
  if (expected && identity?.aid !== expected)
    throw notVerified(`The card at ${url} is not that of ${expected}.`);
  return { card, identity };
}

/** The same, for a caller who is waiting and will not retry. */
export const requireRemoteCard = (agentUrl: string, reach: Reach): Promise<RemoteCard> =>
  fetchRemoteCard(agentUrl, reach).catch((error) => {
    throw error instanceof NoAnswer ? new Refusal("unavailable", error.message) : error;
  });
