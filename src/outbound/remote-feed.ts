// Reading another node's cards, or the one card of an agent, as pages of a feed.
import { type FeedPage, feedPage } from "../operations/directory.ts";
import { MIB } from "../protocol/bytes.ts";
import { parseJson } from "../protocol/json.ts";
import { Refusal } from "../protocol/refusal.ts";
import { SECOND_MS } from "../protocol/time.ts";
import type { Reach } from "../protocol/url-guard.ts";
import { validate } from "../protocol/validate.ts";
import { exchange } from "./link.ts";
import { newOriginIn } from "./node-api.ts";
import { fetchRemoteCard } from "./remote-card.ts";

/** A full page that ends with the largest card. */
const MAX_PAGE_BYTES = 1.5 * MIB;

export type PulledPage = FeedPage & { movedTo?: string };

export async function fetchFeed(origin: string, after: number, reach: Reach): Promise<PulledPage> {
  const request = {
    url: `${origin}/api/v1/directory.feed`,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ after }),
    timeoutMs: 15 * SECOND_MS,
    reach,
  };
  const answer = await exchange(request, MAX_PAGE_BYTES);
  const { status, body } = answer;
  if (status !== 200) throw new Refusal("bad_answer", `${origin} serves no directory (HTTP ${status}).`);
  const page = validate(feedPage, parseJson(body), "bad_answer");
  const inOrder = page.entries.every(({ seq }, index) => seq > (page.entries[index - 1]?.seq ?? after));
  if (!inOrder || (page.more && page.entries.length === 0))
    throw new Refusal("bad_answer", `The directory of ${origin} does not advance.`);
  return { ...page, movedTo: newOriginIn(answer, origin) };
}

/** An empty page once the card is gone. */
export async function fetchCardAsFeed(url: string, reach: Reach): Promise<PulledPage> {
  try {
    const { card, identity } = await fetchRemoteCard(url, reach);
    return {
      epoch: "",
      entries: [{ seq: 1, aid: identity?.aid ?? url, online_until: 0, card }],
      more: false,
    };
  } catch (error) {
    if (error instanceof Refusal && error.code === "unknown_agent")
      return { epoch: "", entries: [], more: false };
    throw error;
  }
}
