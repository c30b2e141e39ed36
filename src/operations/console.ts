import * as z from "zod";
import { MINUTE_MS } from "../protocol/time.ts";
import { nothing, operation } from "./declare.ts";

export const LINK_LIFETIME_MS = 5 * MINUTE_MS;
export const SESSION_MINUTES = { fallback: 60, most: 720 };

const finding = z.strictObject({
  check: z.string().max(100),
  status: z.enum(["ok", "note", "fail"]),
  detail: z.string().max(1000),
});
export type DoctorFinding = z.infer<typeof finding>;

export const MAX_FINDINGS = 40;

const session = z.object({
  id: z.string(),
  opened: z.boolean().describe("False while its link is unused"),
  created_at: z.string(),
  expires_at: z.string(),
});

export const consoleOperations = {
  "console.open": operation({
    notInConsole: true,
    description: "Issue a link that works once, within five minutes, and becomes a console session.",
    input: z.strictObject({
      minutes: z.int().min(1).max(SESSION_MINUTES.most).default(SESSION_MINUTES.fallback),
      findings: z
        .array(finding)
        .max(MAX_FINDINGS)
        .default([])
        .describe("From doctor, for the console to show"),
    }),
    output: session.extend({
      url: z.string().describe("Shown only now: the node keeps a hash of its secret"),
    }),
  }),
  "console.enter": operation({
    role: "node",
    description: "Trade a link's secret for a session's.",
    input: z.strictObject({ link: z.string() }),
    output: z.object({ secret: z.string(), expires_at: z.string() }),
  }),
  "console.list": operation({
    description: "List the console's sessions and unused links.",
    input: nothing,
    output: z.object({
      sessions: z.array(session),
      own: session
        .extend({ findings: z.array(finding) })
        .optional()
        .describe("The caller's, if it is a console session"),
    }),
  }),
  "console.revoke": operation({
    description: "End a console session or an unused link at once, or all of them.",
    input: z.strictObject({ id: z.string().max(64).optional() }),
    output: z.object({ revoked: z.int() }),
  }),
};
