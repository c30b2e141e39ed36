import { closest } from "fastest-levenshtein";
import * as z from "zod";
// Reaching it through `z.core` would keep all of zod, with every locale, in the bundles.
import { toDotPath } from "zod/v4/core";
import { Refusal, type RefusalCode } from "./refusal.ts";

const MAX_ISSUES_SHOWN = 5;
const MAX_KEY_SHOWN = 80;

/** Without `abortEarly`, 2 MiB of wrongly typed list items becomes a gigabyte of issues. */
const QUICK: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/** The parsed value, or a refusal that names what is wrong by its path. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: RefusalCode = "bad_request",
): z.output<Schema> {
  const parsed = schema.safeParse(value, QUICK);
  if (parsed.success) return parsed.data;
  // Parsed again because a message map slows every parse, and only failures need one.
  const issues = schema.safeParse(value, { ...QUICK, error: explain }).error?.issues ?? [];
  throw new Refusal(code, issues.slice(0, MAX_ISSUES_SHOWN).map(describe).join("; "));
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.path.length === 0) return issue.message;
  // The message for an unknown key starts with that key, which continues the path.
  return `${toDotPath(issue.path)}${issue.code === "unrecognized_keys" ? "." : ": "}${issue.message}`;
}

function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "invalid_type" && issue.input === undefined) return "is required";
  if (issue.code !== "unrecognized_keys") return undefined;
  const known = issue.inst instanceof z.ZodObject ? Object.keys(issue.inst.shape) : [];
  const key = String(issue.keys[0]).slice(0, MAX_KEY_SHOWN).toWellFormed();
  return `${key}: unknown key${known.length > 0 ? `; did you mean "${closest(key, known)}"?` : ""}`;
}
