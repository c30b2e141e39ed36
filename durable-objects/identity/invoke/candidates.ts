// Who an invocation may go to. The directory proposes agents; only their signed cards set the terms.
import { cheapestFor, findAgents, lookUp, servingAmong } from "../../../src/directory/search.ts";
import type { Input } from "../../../src/operations/index.ts";
import { credits } from "../../../src/protocol/authorization.ts";
import { ledgerOnCard, TEXT_SKILL } from "../../../src/protocol/card.ts";
import { askingPrice, MAX_ATTEMPTS, rankCandidates } from "../../../src/protocol/invocation.ts";
import { type Listing, summarize } from "../../../src/protocol/listing.ts";
import { Refusal } from "../../../src/protocol/refusal.ts";
import type { Tier } from "../../../src/protocol/spending.ts";
import { readDirectory } from "../../runtime/directory.ts";
import { knownTarget } from "../agents.ts";
import type { Identity } from "../context.ts";
import { payees } from "../payments/schema.ts";
import { spendingForbidden } from "../payments/spending.ts";
import { cardOfAgent, type SignedCard, signedCardOf } from "../signed-cards.ts";
import { orderFor } from "./attempts.ts";
import type { Candidate } from "./schema.ts";

const SEARCHED = 100;
/** Bounds the D1 queries, should the index be out of step with its cards. */
const MAX_CARDS_READ = 2 * MAX_ATTEMPTS;

interface Wanted {
  slot: string;
  maxCredits: number;
  tier: Tier;
}

/** What would be signed for this agent, or why it cannot be asked. */
function amountFor(
  identity: Identity,
  id: string,
  agent: Pick<Listing, "skills" | "tariff">,
  wanted: Wanted,
) {
  const { slot, maxCredits, tier } = wanted;
  const least = askingPrice(agent, slot)?.least;
  if (least === undefined) return new Refusal("not_found", `The card of ${id} has no skill ${slot}.`);
  if (least > maxCredits) {
    return new Refusal(
      "conflict",
      `Nothing was sent. ${id} asks at least ${credits(least)} for ${slot}; allow that with: --max-credits ${least}`,
    );
  }
  const amount = least > 0 && slot === TEXT_SKILL ? maxCredits : least;
  const refusal = amount > 0 && orderFor(identity, { id, amount, ledger: "" }, tier, "").refusal;
  return refusal ? spendingForbidden(refusal, id) : amount;
}

function candidateOf(identity: Identity, { target, card, signer }: SignedCard, wanted: Wanted) {
  const amount = amountFor(identity, target.id, summarize(card, signer, ""), wanted);
  return amount instanceof Refusal ? amount : { ...target, amount, ledger: ledgerOnCard(card) ?? "" };
}

/** Past one page, the best ranked may all be too dear, or not be payees, so those are looked for too. */
async function listedFor({ env, store }: Identity, { slot, maxCredits }: Wanted): Promise<Listing[]> {
  const search = async (db: D1Database, status: "online" | "all") => {
    const query = { skill: slot, status, limit: SEARCHED };
    const { agents, next } = await findAgents(db, query);
    if (!next) return agents;
    const listed =
      status === "all"
        ? store.db
            .select()
            .from(payees)
            .all()
            .map(({ aid }) => aid)
        : [];
    const more = await Promise.all([
      cheapestFor(db, query, maxCredits),
      listed.length > 0 ? servingAmong(db, slot, listed) : [],
    ]);
    return agents.concat(...more);
  };
  const found = await readDirectory(env, (db) => Promise.all([search(db, "online"), search(db, "all")]));
  return rankCandidates([...new Map(found.flat().map((agent) => [agent.aid, agent])).values()], slot);
}

async function indexedCandidate(identity: Identity, aid: string, wanted: Wanted, origin: string) {
  const { card } = await readDirectory(identity.env, (db) => lookUp(db, aid));
  const signed = card && signedCardOf(identity, aid, card, origin);
  return signed && candidateOf(identity, signed, wanted);
}

/** The agent that was named is never passed over in silence, unless there are others and it is down. */
async function namedCandidate(
  identity: Identity,
  to: string,
  wanted: Wanted,
  routed: boolean,
  origin: string,
) {
  const named = await cardOfAgent(identity, to, origin).then(
    (card) => candidateOf(identity, card, wanted),
    (error) => {
      if (routed && error instanceof Refusal && error.code === "unavailable") return undefined;
      throw error;
    },
  );
  if (named instanceof Refusal) throw named;
  return named;
}

/** In the order in which they are tried. With none, it refuses with the reason against the best. */
export async function findCandidates(
  identity: Identity,
  { to, slot }: Pick<Input<"invoke.run">, "to" | "slot">,
  wanted: Wanted,
  origin: string,
): Promise<[Candidate, ...Candidate[]]> {
  const named = to ? await namedCandidate(identity, to, wanted, Boolean(slot), origin) : undefined;
  const candidates = named ? [named] : [];
  const passed = [identity.self.get().aid, named?.id ?? (to && knownTarget(identity, to, origin)?.id)];
  const refusals: Refusal[] = [];
  let cardsRead = 0;
  for (const { aid, ...agent } of slot ? await listedFor(identity, wanted) : []) {
    if (candidates.length === MAX_ATTEMPTS || cardsRead === MAX_CARDS_READ) break;
    if (!aid || passed.includes(aid) || identity.peers.get(aid).list === "deny") continue;
    const amount = amountFor(identity, aid, agent, wanted);
    if (!(amount instanceof Refusal)) cardsRead += 1;
    const found = amount instanceof Refusal ? amount : await indexedCandidate(identity, aid, wanted, origin);
    if (found instanceof Refusal) refusals.push(found);
    else if (found) candidates.push(found);
  }
  const [first, ...rest] = candidates;
  if (first) return [first, ...rest];
  throw (
    refusals.find(({ code }) => code === "forbidden") ??
    refusals[0] ??
    new Refusal(
      "unknown_agent",
      `No other agent that serves ${slot} was found. See: postern find --skill ${slot}`,
    )
  );
}
