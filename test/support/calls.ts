import type { ServerResponse } from "node:http";
import { Agent, barePeer, newPrivateKey, type Task } from "../../src/client/index.ts";
import type { TestNode } from "./node.ts";

/** A new bare-key peer of the identity at `url`. */
export function peerOf(url: string) {
  const { aid, credentials } = barePeer(newPrivateKey());
  return Object.assign(new Agent(url, credentials), { aid, credentials });
}

/** Why a task was refused or failed, or else its effect. */
export const verdictOf = ({ metadata }: Task) =>
  metadata?.["anet.reason"] ?? metadata?.["anet.effect_status"];

/** Limits that a test of something else never meets. */
export const GENEROUS = {
  per_caller_per_min: 10_000,
  global_per_min: 10_000,
  max_inflight: 500,
  per_caller_inflight: 500,
};

/** A service's responses, kept open until `release`. */
export class HeldResponses {
  readonly open: ServerResponse[] = [];

  release(): void {
    for (const response of this.open.splice(0)) response.end("{}");
  }
}

/** Every row that an object holds, by table. */
export async function rowsOf(node: TestNode, name: string, className?: string) {
  const tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_*'";
  const rows: Record<string, unknown> = {};
  for (const table of await node.sql(name, tables, className)) {
    rows[String(table.name)] = await node.sql(name, `SELECT * FROM ${table.name}`, className);
  }
  return rows;
}
