// An agent is named by its AID, its URL, its name in this home, or the name that it has as a peer.

import { AID_PATTERN, agentUrl, aidInUrl, NAME_PATTERN } from "../protocol/ids.ts";
import { Refusal } from "../protocol/refusal.ts";
import { matching } from "./arguments.ts";
import { homeIdentities, identityNamed, identityWithAid } from "./home.ts";
import { chooseNode, originOf } from "./nodes.ts";
import { isForPeople, shorten } from "./output.ts";
import { asIdentity } from "./session.ts";

export const AGENT_HELP = "an AID, an agent's URL, a peer's name, or the name of an identity in this home";

export const validName = matching(NAME_PATTERN, "A name is letters, digits and . _ - (at most 63).");

/** As much as the name itself tells. A stock agent's URL tells no AID, and a bare AID no URL. */
type Located = { aid: string; url?: string } | { aid?: undefined; url: string };

/** Undefined for a name that only the node can know. */
function locateHere(agent: string): Located | undefined {
  const url = /^https?:\/\//i.test(agent) ? URL.parse(agent) : null;
  if (url) {
    const aid = aidInUrl(url);
    return aid ? { aid, url: url.href } : { url: url.href };
  }
  const known = AID_PATTERN.test(agent) ? identityWithAid(agent) : identityNamed(agent);
  const origin = originOf(known?.node);
  if (known) return { aid: known.aid, url: origin && agentUrl(origin, known.aid) };
  return AID_PATTERN.test(agent) ? { aid: agent } : undefined;
}

async function locate(agent: string): Promise<Located> {
  const located = locateHere(agent);
  if (located) return located;
  const me = asIdentity();
  const { aid, url } = await me.run("peers.resolve", { agent });
  return AID_PATTERN.test(aid) ? { aid, url: url ?? agentUrl(me.node, aid) } : { url: aid };
}

export async function aidOf(agent: string): Promise<string> {
  const located = await locate(agent);
  if (located.aid !== undefined) return located.aid;
  const { fetchCard } = await import("../client/agent.ts");
  const aid = (await fetchCard(located.url)).identity?.aid;
  if (aid) return aid;
  throw new Refusal(
    "unknown_agent",
    `The card at ${agent} names no AID. Admit it with: postern guests add NAME`,
  );
}

/** How the directory is asked about an agent. */
export async function listedAs(agent: string): Promise<string> {
  const { aid, url } = await locate(agent);
  return aid === undefined ? url : aid;
}

/** As tasks and evidence name a party, which may have no AID: a guest, or a stock server by its URL. */
export async function peerOf(peer: string): Promise<string> {
  if (peer === "anonymous" || peer.startsWith("guest:")) return peer;
  return locateHere(peer)?.aid ?? (await asIdentity().run("peers.resolve", { agent: peer })).aid;
}

/** The URL, and the AID that its card must then be signed by, if the name tells one. */
export async function addressOf(agent: string): Promise<{ url: string; aid?: string }> {
  const located = await locate(agent);
  if (located.aid === undefined) return located;
  return { aid: located.aid, url: located.url ?? agentUrl(chooseNode(), located.aid) };
}

/** How `node` is told whom to reach: by AID if the agent is its own, else by URL or by a peer's name. */
export function recipientOf(agent: string, node: string): string {
  const { aid, url } = locateHere(agent) ?? {};
  if (aid === undefined) return url ?? agent;
  return url && new URL(url).origin !== node ? url : aid;
}

let names: Map<string, string> | undefined;
const peerNames = new Map<string, string>();

/** Before a command that shows peers to a person. If the node refuses, the command itself will say so. */
export async function learnPeerNames(): Promise<void> {
  if (!isForPeople()) return;
  const listed = await asIdentity()
    .run("peers.list", {})
    .catch(() => undefined);
  for (const { aid, name } of listed?.peers ?? []) if (name) peerNames.set(aid, name);
}

export function nameOf(aid: string): string | undefined {
  names ??= new Map(homeIdentities().map((identity) => [identity.aid, identity.name]));
  return names.get(aid) ?? peerNames.get(aid);
}

/** For a sentence, where the whole AID matters. */
export const fullName = (peer: string): string =>
  AID_PATTERN.test(peer) ? `${nameOf(peer) ?? "unnamed"} (${peer})` : peer;

/** For a table. */
export const shortName = (peer: string): string => nameOf(peer) ?? shorten(peer, 21);
