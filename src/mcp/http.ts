import { createMcpHandler } from "@modelcontextprotocol/server";
import { createServer } from "./server.ts";
import type { Run } from "./tool.ts";

/** One request, in either protocol revision. There are no sessions, so any isolate can serve the next. */
export const serveRequest = (request: Request, run: Run): Promise<Response> =>
  createMcpHandler(() => createServer(run)).fetch(request);
