import { vi } from "vitest";
import { nodeClient, type Request } from "../../src/client/index.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";
import { PATIENTLY } from "../support/patience.ts";

export async function namesFound(node: TestNode, query: Request<"directory.find">): Promise<string[]> {
  const { agents } = await nodeClient(node.origin).run("directory.find", query);
  return agents.map(({ name }) => name);
}

export const untilOnline = (node: TestNode, name: string) =>
  vi.waitUntil(
    async () => (await namesFound(node, { text: name, status: "online" })).includes(name),
    PATIENTLY,
  );

/** A new identity, once the directory has it. */
export async function listed(
  node: TestNode,
  name: string,
  profile: Request<"profile.set"> = {},
): Promise<TestIdentity> {
  const identity = await node.identity(name);
  await identity.run("profile.set", profile);
  await identity.run("identity.publish", {});
  await untilOnline(node, name);
  return identity;
}

/** Runs SQL in the node's D1 database. */
export async function queryDirectory(node: TestNode, query: string): Promise<unknown[]> {
  const db = await node.runtime.getD1Database("DIRECTORY");
  return (await db.prepare(query).all()).results;
}

const hubOf = async (node: TestNode, url: string) =>
  (await node.admin.run("hubs.list", {})).hubs.find((hub) => hub.url === url);

/** The hub's entry, once the pull that is due has ended. */
const pulled = (node: TestNode, url: string) =>
  vi.waitUntil(async () => {
    const hub = await hubOf(node, url);
    return hub && !hub.pulling && hub;
  }, PATIENTLY);

/** Follows a hub, or reads it afresh. */
export const follow = async (node: TestNode, url: string) =>
  pulled(node, (await node.admin.run("hubs.add", { url })).url);

/** Brings a hub's next routine pull forward to now. `change` is SQL for its progress until then. */
export async function nextPull(node: TestNode, url: string, change = "progress") {
  await node.sql(
    "node",
    `UPDATE hubs SET due_at = 0, progress = ${change} WHERE url = '${url}'`,
    "HubObject",
  );
  // Removing a hub makes the node plan its next step anew.
  const decoy = "https://decoy.example.com";
  await node.sql(
    "node",
    `INSERT OR REPLACE INTO hubs VALUES ('${decoy}', 'node', 0, 0, 9e15, '{}')`,
    "HubObject",
  );
  await node.admin.run("hubs.remove", { url: decoy });
  return pulled(node, url);
}
