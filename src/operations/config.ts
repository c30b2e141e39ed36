import * as z from "zod";
import { jsonObject } from "../protocol/a2a.ts";
import { config, INBOUND_POLICIES } from "../protocol/config.ts";
import { configChange, serviceToken } from "../protocol/config-rules.ts";
import { dryRun, nothing, operation } from "./declare.ts";

export const changeReport = z.object({
  changes: z.array(configChange),
  expiring: z.int().describe("Ended tasks whose content the new retention period deletes at once"),
  expiring_logs: z.int().describe("Closed negotiations whose log it deletes at once"),
});

export const configOperations = {
  "config.show": operation({
    description: "Show the config with its defaults filled in. Tokens are never returned.",
    input: nothing,
    output: config,
  }),
  "config.apply": operation({
    description: "Change the config, live. Top-level keys that are left out stay as they are.",
    input: z.strictObject({
      config: jsonObject,
      tokens: z
        .record(z.string(), serviceToken)
        .default({})
        .describe("The token in each token_file, by its path; one left out keeps its stored token"),
      dry_run: dryRun,
    }),
    output: changeReport,
  }),
  "inbound.policy": operation({
    description: "Choose what happens to a stranger's text.",
    input: z.strictObject({
      policy: z.enum(INBOUND_POLICIES),
      closed_reason: config.shape.inbound.unwrap().shape.closed_reason,
      dry_run: dryRun,
    }),
    output: changeReport,
  }),
  "capability.list": operation({
    role: "agent",
    description: "List the capabilities, who may call each, and how often it has been called.",
    input: nothing,
    output: z.object({
      capabilities: z.array(
        z.object({
          id: z.string(),
          access: z.enum(["public", "allow_only", "operator"]),
          paused: z.boolean(),
          price: z.int(),
          calls: z.int().describe("Admitted from others, ever"),
          inflight: z.int(),
        }),
      ),
    }),
  }),
};
