// Over HTTP each request has a server of its own. The library's tool registry would be filled, and its schemas
// converted, every time, so the two tool methods are answered here.
import {
  type Tool as Listed,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import * as z from "zod";
import { VERSION } from "../protocol/version.ts";
import { answer, inputOf } from "./answer.ts";
import { cut } from "./cut.ts";
import { GUIDE } from "./guide.ts";
import { ANNOTATIONS, type Run, type Tool } from "./tool.ts";
import { tools } from "./tools/index.ts";

function describe([name, tool]: [string, Tool]): Listed {
  const { title, description, effect, untrusted, output } = tool;
  // A result that is cut keeps only some of its fields.
  const result = output.partial().extend({ untrusted: z.string().optional(), cut: cut.optional() }).loose();
  return {
    name,
    title,
    description,
    inputSchema: z.toJSONSchema(inputOf(tool), { io: "input" }) as Listed["inputSchema"],
    outputSchema: z.toJSONSchema(result) as Listed["outputSchema"],
    annotations: { ...ANNOTATIONS[effect], openWorldHint: untrusted !== undefined },
  };
}

let listed: Listed[] | undefined;

/** The same server for every transport and protocol revision. */
export function createServer(run: Run): McpServer {
  const mcp = new McpServer({ name: "postern", title: "Postern", version: VERSION }, { instructions: GUIDE });
  const { server } = mcp;
  server.registerCapabilities({ tools: { listChanged: false } });
  server.setRequestHandler("tools/list", () => {
    listed ??= Object.entries(tools).map(describe);
    return { tools: listed };
  });
  server.setRequestHandler("tools/call", ({ params: { name, arguments: input = {} } }, { mcpReq }) => {
    const tool = Object.hasOwn(tools, name) && tools[name];
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "There is no tool of that name.");
    return answer(name, tool, (operation, request) => run(operation, request, mcpReq.signal), input);
  });
  return mcp;
}
