// The config's keys as Markdown, a table for each object in its schema.
import * as z from "zod";
import { config } from "../src/protocol/config.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const code = (value: unknown) => `\`${JSON.stringify(value)}\``;

/** The objects with keys of their own that a key can hold, and how their paths go on. */
function nestedIn(schema: Schema, path: string): [path: string, schema: Schema][] {
  if (schema.properties) return [[path, schema]];
  if (schema.items) return nestedIn(schema.items as Schema, `${path}[]`);
  return (schema.anyOf ?? schema.oneOf ?? []).flatMap((variant) => nestedIn(variant, path));
}

function valuesOf(schema: Schema): string {
  const { type, minimum, maximum = Number.MAX_SAFE_INTEGER, maxItems } = schema;
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return [...new Set(variants.map(valuesOf))].join(" or ");
  if (schema.const !== undefined) return code(schema.const);
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (maxItems) return `list of up to ${maxItems}`;
  const from = minimum === undefined ? "" : ` from ${minimum}`;
  return `${type}${from}${maximum < Number.MAX_SAFE_INTEGER ? ` up to ${maximum}` : ""}`;
}

function tablesOf(path: string, { properties = {}, required = [] }: Schema): string[] {
  const keys = Object.entries(properties) as [string, Schema][];
  const rows = keys
    .filter(([, schema]) => !schema.properties)
    .map(([key, schema]) => {
      const fallback = "default" in schema ? code(schema.default) : required.includes(key) ? "required" : "";
      return `| \`${key}\` | ${valuesOf(schema)} | ${fallback} | ${schema.description ?? "See below"} |`;
    });
  const heading = `### ${path ? `\`${path}\`` : "Top level"}`;
  const table = [heading, "", "| Key | Values | Default | Meaning |", "|---|---|---|---|", ...rows].join(
    "\n",
  );
  const nested = keys.flatMap(([key, schema]) => nestedIn(schema, path ? `${path}.${key}` : key));
  return [...(rows.length > 0 ? [table] : []), ...nested.flatMap((entry) => tablesOf(...entry))];
}

export const configReference = (): string =>
  tablesOf("", z.toJSONSchema(config, { io: "input" })).join("\n\n");
