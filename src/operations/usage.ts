import * as z from "zod";
import { aid, nothing, operation, pageSize } from "./declare.ts";

const usage = z.object({
  storage_bytes: z.int(),
  rows_written_today: z.int().describe("Since 00:00 UTC; a lower bound on what the platform counts"),
  outbox: z.int().describe("Outgoing work that is not done yet"),
  stuck: z.int().describe("Work that has been tried ten times or more"),
});
export type Usage = z.output<typeof usage>;

export const totalUsage = (parts: Usage[]): Usage => {
  const sum = (key: keyof Usage) => parts.reduce((total, part) => total + part[key], 0);
  return {
    storage_bytes: sum("storage_bytes"),
    rows_written_today: sum("rows_written_today"),
    outbox: sum("outbox"),
    stuck: sum("stuck"),
  };
};

const metering = operation({
  role: "node",
  description: "Tell the Hub what this object uses.",
  input: nothing,
  output: usage,
});

export const identityUsageOperations = {
  "identity.usage": operation({
    description: "Show the identity's storage, the rows that it has written today, and its backlog.",
    input: nothing,
    output: usage,
  }),
  "identity.meter": metering,
};

export const ledgerUsageOperations = { "ledger.meter": metering };

export const nodeUsageOperations = {
  "node.usage": operation({
    role: "admin",
    description: "Sum the usage of a page of identities. The first page includes the Hub and the Ledger.",
    input: z.strictObject({ after: aid.optional(), limit: pageSize(100, 200) }),
    output: usage.extend({ next: aid.optional() }),
  }),
};
