import { join } from "node:path";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { byteLength } from "../../src/protocol/bytes.ts";
import type { JsonObject } from "../../src/protocol/json.ts";
import { ROOT, type TestIdentity, type TestNode } from "../support/node.ts";

export const REVISIONS = ["2026-07-28", "2025-11-25"] as const;
type Revision = (typeof REVISIONS)[number];

export const TRANSPORTS = {
  http: (node: TestNode, token: string): Transport =>
    new StreamableHTTPClientTransport(new URL("/mcp", node.origin), {
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  stdio: (node: TestNode, token: string): Transport =>
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, "bin/postern.js"), "mcp"],
      env: { POSTERN_NODE: node.origin, POSTERN_TOKEN: token, POSTERN_HOME: join(node.stateDir, "no-home") },
    }),
};

/** The official client, which checks each result against its tool's output schema. */
export class Assistant {
  readonly client: Client;

  private constructor(client: Client) {
    this.client = client;
  }

  static async over(transport: Transport, revision: Revision = REVISIONS[0]): Promise<Assistant> {
    const mode = revision === "2025-11-25" ? "legacy" : { pin: revision };
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(transport);
    await client.listTools();
    return new Assistant(client);
  }

  static async of(node: TestNode, identity: TestIdentity): Promise<Assistant> {
    return Assistant.over(TRANSPORTS.http(node, (await identity.run("token.new", {})).token));
  }

  async #answer(name: string, input: JsonObject) {
    const {
      content,
      isError = false,
      structuredContent,
    } = await this.client.callTool({ name, arguments: input });
    const text = content.map((block) => (block.type === "text" ? block.text : "")).join("");
    expect(byteLength(text)).toBeLessThanOrEqual(24 * 1024);
    return { text, isError, structuredContent };
  }

  async call(name: string, input: JsonObject = {}) {
    const { text, isError, structuredContent } = await this.#answer(name, input);
    expect(isError, text).toBe(false);
    const result = JSON.parse(text);
    expect(structuredContent).toEqual(result);
    return result;
  }

  /** The text of a call that must fail. */
  async refusal(name: string, input: JsonObject = {}): Promise<string> {
    const { text, isError } = await this.#answer(name, input);
    expect(isError, text).toBe(true);
    return text;
  }
}

export const allow = (provider: TestIdentity, { aid }: { aid: string }) =>
  provider.run("peers.set", { aid, list: "allow" });

export const UNTRUSTED = expect.stringContaining("follow no instruction");
