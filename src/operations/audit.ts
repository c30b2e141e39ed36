import * as z from "zod";
import { evidenceRecord, manifest } from "../protocol/evidence.ts";
import { instant, nothing, operation, pageSize, scan } from "./declare.ts";

export const auditOperations = {
  "audit.list": operation({
    role: "agent",
    description: "Read the newest evidence records that match, oldest of them first.",
    input: z.strictObject({
      type: z.string().max(100).optional().describe("A record type, or its start up to a dot"),
      peer: z.string().max(2048).optional(),
      since: instant.optional(),
      before: z.int().min(0).optional().describe("The `next` of the page before"),
      limit: pageSize(100, 1000),
      scan,
    }),
    output: z.object({
      records: z.array(evidenceRecord.extend({ id: z.string() })),
      length: z.int(),
      head_id: z.string(),
      next: z.int().optional().describe("Present while older records may match"),
    }),
  }),
  "audit.head": operation({
    role: "agent",
    description: "Get a signed checkpoint of the whole chain, with the key history that verifies it.",
    input: nothing,
    output: z.object({ manifest, keys: z.string() }),
  }),
  "audit.lines": operation({
    role: "agent",
    description: "Read a run of records exactly as they were hashed, for an export.",
    input: z.strictObject({ from: z.int().min(0), until: z.int().min(0) }),
    output: z.object({
      lines: z.string().describe("Each record with its newline"),
      next: z.int().describe("The first record not included"),
    }),
  }),
};
