import { McpServer } from "@modelcontextprotocol/server";
import * as z from "zod";
import { VERSION } from "../protocol/version.ts";
import { answer } from "./answer.ts";
import { cut, position } from "./cut.ts";
import { GUIDE } from "./guide.ts";
import { ANNOTATIONS, type Run } from "./tool.ts";
import { tools } from "./tools/index.ts";

/** Built once: over HTTP, each request has a server of its own. */
const listed = Object.entries(tools).map(([name, tool]) => {
  const { title, description, effect, untrusted, input, output } = tool;
  const config = {
    title,
    description,
    inputSchema: effect === "reads" ? input.extend({ from: position.optional() }) : input,
    // A result that is cut keeps only some of its fields.
    outputSchema: output.partial().extend({ untrusted: z.string().optional(), cut: cut.optional() }).loose(),
    annotations: { ...ANNOTATIONS[effect], openWorldHint: untrusted !== undefined },
  };
  return { name, tool, config };
});

/** The same server for every transport and protocol revision. */
export function createServer(run: Run): McpServer {
  const server = new McpServer(
    { name: "postern", title: "Postern", version: VERSION },
    { instructions: GUIDE, capabilities: { tools: { listChanged: false } } },
  );
  for (const { name, tool, config } of listed) {
    server.registerTool(name, config, (input, { mcpReq }) =>
      answer(name, tool, (operation, request) => run(operation, request, mcpReq.signal), input),
    );
  }
  return server;
}
