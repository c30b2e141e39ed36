import { expect, vi } from "vitest";
import { nodeClient, type Request } from "../../src/client/index.ts";
import type { TestIdentity, TestNode } from "../support/node.ts";

const PATIENCE = { timeout: 20_000, interval: 25 };

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, PATIENCE);

export async function namesFound(node: TestNode, query: Request<"directory.find">): Promise<string[]> {
  const { agents } = await nodeClient(node.origin).run("directory.find", query);
  return agents.map(({ name }) => name);
}

export const untilOnline = (node: TestNode, name: string) =>
  vi.waitUntil(
    async () => (await namesFound(node, { text: name, status: "online" })).includes(name),
    PATIENCE,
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
