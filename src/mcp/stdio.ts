// A bundle of its own (see src/cli/commands/mcp.ts), so that no other command loads the MCP library.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { identityClient } from "../client/client.ts";
import { bearer } from "../client/credentials.ts";
import { sealing } from "../client/seal/client.ts";
import type { SealMemory } from "../client/seal/keyring.ts";
import { createServer } from "./server.ts";
import type { Run } from "./tool.ts";

interface Agent {
  aid: string;
  token: string;
  /** Asked before each call, because a local node may come back on another port. */
  node(): string;
  sealMemory(): SealMemory | "off" | undefined;
}

/** Serves until standard input closes. */
export function serve({ aid, token, node, sealMemory }: Agent, onerror: (error: Error) => void): void {
  const run: Run = (name, input, signal) =>
    sealing(identityClient(node(), aid, bearer(token)), aid, sealMemory()).run(name, input, signal);
  serveStdio(() => createServer(run), { onerror });
}
