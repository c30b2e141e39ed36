import { existsSync } from "node:fs";
import type { Command } from "commander";
import { fetchCard } from "../../client/agent.ts";
import { createSigner } from "../../protocol/crypto.ts";
import { agentUrl } from "../../protocol/ids.ts";
import { Refusal } from "../../protocol/refusal.ts";
import {
  adminKeyPath,
  changeSettings,
  type HomeIdentity,
  homeIdentities,
  moveIdentity,
  ownerKeyPath,
  readKey,
  readSettings,
} from "../home.ts";
import { adviceWhenDown, healthOf, originOf, parseOrigin, storedNode } from "../nodes.ts";
import { fields, hint, print } from "../output.ts";
import { advise } from "../session.ts";

/** The identity's keys, if that node hosts it. Any node could show a copy of a card, but not one that names it. */
async function keysAt(node: string | undefined, aid: string) {
  if (!node) return undefined;
  const url = agentUrl(node, aid);
  try {
    const { card, identity } = await fetchCard(url);
    const named = URL.parse(card.supportedInterfaces?.[0]?.url ?? "")?.origin;
    return identity?.aid === aid ? { history: identity.history, namesNode: named === node } : undefined;
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Whether this home owns the identity on that node. If so, and it is no longer where it was, it is noted there. */
async function attach(identity: HomeIdentity, node: string): Promise<boolean> {
  const { name, aid } = identity;
  const there = await keysAt(node, aid);
  if (!there) return false;
  if (there.history.current.owner_key !== createSigner(readKey(ownerKeyPath(name))).publicKey) {
    hint(
      `${name} is on this node, but has another owner key than ${ownerKeyPath(name)}. Import a later export.`,
    );
    return false;
  }
  const former = originOf(identity.node);
  if (former === node) return true;
  if (!there.namesNode || (await keysAt(former, aid))?.namesNode) {
    hint(`${name} answers here too, but stays with ${former}. To reach it here, add: --node ${node}`);
    return false;
  }
  moveIdentity(identity, storedNode(node));
  return true;
}

async function login(url: string): Promise<void> {
  const node = parseOrigin(url);
  const { admin_key } = await healthOf(node).catch(advise({ unavailable: adviceWhenDown(node) }));
  const identities: string[] = [];
  for (const identity of homeIdentities()) if (await attach(identity, node)) identities.push(identity.name);
  changeSettings({ node: storedNode(node), identity: readSettings().identity ?? identities[0] });
  const admin = existsSync(adminKeyPath(admin_key));
  print({ node, admin, identities }, () => [
    `The home's node is now ${node}`,
    ...fields({ "admin key": admin ? "in this home" : undefined, identities: identities.join(", ") }),
  ]);
  if (!admin && identities.length === 0)
    hint("This home has none of its keys. Bring them with: postern keys import FILE");
}

export function loginCommand(program: Command): void {
  program
    .command("login")
    .description(
      "Make a running node the home's node, and find the identities on it that the home's keys own",
    )
    .argument("<url>", "the node's address")
    .action(login);
}
