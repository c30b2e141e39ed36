// A bundle of its own (see src/cli/commands/mcp.ts), so that no other command loads the MCP library.
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { identityClient } from "../client/client.ts";
import { bearer } from "../client/credentials.ts";
import { createServer } from "./server.ts";
import type { Run } from "./tool.ts";

interface Agent {
  aid: string;
  token: string;
  /** Asked before each call, because a local node may come back on another port. */
  node(): string;
}

/** Serves until standard input closes. */
export function serve({ aid, token, node }: Agent, onerror: (error: Error) => void): void {
  const run: Run = (name, input, signal) =>
    identityClient(node(), aid, bearer(token)).run(name, input, signal);
  serveStdio(() => createServer(run), { onerror });
}
