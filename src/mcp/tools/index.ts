import type { Tool } from "../tool.ts";
import { agentTools } from "./agents.ts";
import { fileTools } from "./files.ts";
import { inboundTools } from "./inbound.ts";
import { invokeTools } from "./invoke.ts";
import { jobTools } from "./jobs.ts";
import { messageTools } from "./messages.ts";
import { negotiationTools } from "./negotiation.ts";
import { nodeTools } from "./node.ts";
import { paymentTools } from "./payments.ts";
import { readingTools } from "./reading.ts";
import { sendingTools } from "./sending.ts";
import { sessionTools } from "./sessions.ts";

/** Every tool, by name. A feature adds a file of its own here, and a line to the guide. */
export const tools: Record<string, Tool> = {
  ...agentTools,
  ...sendingTools,
  ...readingTools,
  ...fileTools,
  ...paymentTools,
  ...invokeTools,
  ...jobTools,
  ...inboundTools,
  ...negotiationTools,
  ...messageTools,
  ...sessionTools,
  ...nodeTools,
};
