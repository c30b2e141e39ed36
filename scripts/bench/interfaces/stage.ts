import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { Agent, barePeer, newPrivateKey } from "../../../src/client/index.ts";
import { randomId } from "../../../src/protocol/crypto.ts";
import type { JsonObject } from "../../../src/protocol/json.ts";
import { consoleOf } from "../../../test/console/session.ts";
import { TRANSPORTS } from "../../../test/mcp/support.ts";
import type { TestNode } from "../../../test/support/node.ts";
import { commandOf } from "../command.ts";

export const INTERFACES = ["api", "a2a", "mcp", "cli", "console"] as const;

/** One use of a feature, which checks its answer, through each interface that has the feature. */
export type Ways = Partial<Record<(typeof INTERFACES)[number], () => Promise<unknown>>> & {
  api(): Promise<unknown>;
};

export interface Stage {
  node: TestNode;
  echoUrl: string;
  /** 1 for the usual size, 10 for ten times that. */
  scale: number;
}

export type Feature = (stage: Stage) => Promise<Ways>;

export const scratchPath = ({ node }: Stage): string => join(node.stateDir, randomId());

/** A tool's whole result, in as many calls as it is cut into. */
async function callTool(client: Client, name: string, input: JsonObject) {
  let pieces = "";
  for (let next = { tool: name, arguments: input }; ; ) {
    const { content, isError } = await client.callTool({ name: next.tool, arguments: next.arguments });
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    assert(!isError, text);
    const { cut, ...result } = JSON.parse(text);
    if (!cut) return result;
    pieces += cut.json;
    if (!cut.read_on) return { ...result, ...JSON.parse(pieces) };
    next = cut.read_on;
  }
}

/** A new identity, with a way to act as it through each of its own interfaces. */
export async function actor({ node }: Stage, config?: JsonObject) {
  const me = await node.identity("actor", config);
  const assistant = new Client({ name: "benchmark", version: "1" }, { versionNegotiation: { mode: "auto" } });
  await assistant.connect(TRANSPORTS.http(node, (await me.run("token.new", {})).token));
  const browser = await consoleOf(me);
  return {
    ...me,
    mcp: (tool: string, input: JsonObject) => callTool(assistant, tool, input),
    async cli(...line: string[]) {
      const { args, env } = commandOf(node, me, line);
      const { stdout } = await promisify(execFile)(process.execPath, args, { env, maxBuffer: Infinity });
      return JSON.parse(stdout);
    },
    /** Gets a page of the console, which must show each of these. */
    async page(path: string, ...shown: string[]) {
      const response = await browser.get(path);
      const text = await response.text();
      assert(response.ok && shown.every((each) => text.includes(each)), `${path} lacks ${shown}`);
      return text;
    },
  };
}

/** A provider that admits two callers: an identity of its node, and a bare key over A2A. */
export async function parties(stage: Stage, config?: JsonObject) {
  const [provider, requester] = [await actor(stage, config), await actor(stage)];
  const bare = barePeer(newPrivateKey());
  for (const { aid } of [requester, bare]) await provider.run("peers.set", { aid, list: "allow" });
  return { provider, requester, bare, caller: new Agent(provider.url, bare.credentials), to: provider.aid };
}
