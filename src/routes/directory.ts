// Searches run in the Worker, so that they spread instead of queueing at one object.

import { callObject, THE_NODE } from "../../durable-objects/runtime/call-object.ts";
import { readDirectory } from "../../durable-objects/runtime/directory.ts";
import { listSubnets } from "../../durable-objects/runtime/subnet-list.ts";
import { readFeed } from "../directory/feed.ts";
import { findJobs } from "../directory/market.ts";
import { findAgents, lookUp } from "../directory/search.ts";
import type { Input } from "../operations/index.ts";
import { type AgentCard, verifyCard } from "../protocol/card.ts";
import { AID_PATTERN } from "../protocol/ids.ts";
import { listingId, notInDirectory, summarize } from "../protocol/listing.ts";
import { unlessUnknownAgent } from "../protocol/refusal.ts";
import type { Session, WorkerHandlers } from "./request.ts";

/** Anyone who knows an AID may read its card, listed or not. */
async function hostedCard({ env, envelope }: Session, aid: string): Promise<AgentCard | undefined> {
  const asNode = { ...envelope, credential: { kind: "node" } } as const;
  return (await callObject(env, aid, "identity.card", asNode, {}).catch(unlessUnknownAgent))?.card;
}

/** The node fetches a card only for an identity's own agent, so that strangers cannot use it as a proxy. */
function fetchedCard({ env, objectName, envelope }: Session, agent: string) {
  if (objectName === THE_NODE || envelope.credential.kind === "anonymous") throw notInDirectory(agent);
  return callObject(env, objectName, "peers.card", envelope, { agent });
}

async function findCard(session: Session, { agent }: Input<"directory.card">) {
  const indexed = (id: string) => readDirectory(session.env, (db) => lookUp(db, id));
  const id = listingId(agent);
  const [hosted, known] = await Promise.all([
    AID_PATTERN.test(id) ? hostedCard(session, id) : undefined,
    indexed(id),
  ]);
  const kept = hosted ?? known.card;
  const { card, url } = kept ? { card: kept, url: id } : await fetchedCard(session, agent);
  const summary = summarize(card, verifyCard(card), url);
  const { marks } = kept ? known : await indexed(summary.aid ?? url);
  return { agent: { ...summary, ...marks }, card };
}

export const directoryHandlers = {
  "directory.find": ({ env }, query) => readDirectory(env, (db) => findAgents(db, query)),
  "directory.card": findCard,
  "directory.jobs": ({ env }, query) => readDirectory(env, (db) => findJobs(db, query)),
  "directory.subnets": ({ env, envelope }, query) => listSubnets(env, envelope, query),
  "directory.feed": ({ env }, { after }) => readDirectory(env, (db) => readFeed(db, after)),
} satisfies Partial<WorkerHandlers>;
