// What each keyword of JSON Schema takes. The validator assumes it, and would crash or pass everything.
import * as z from "zod";

const schema: z.ZodType = z.lazy(() =>
  z.preprocess((given) => (typeof given === "boolean" ? {} : given), keywords),
);

const each = (names: string, format: z.ZodType) =>
  Object.fromEntries(names.split(" ").map((name) => [name, format.optional()]));

const names = z.array(z.string());

export const keywords = z.object({
  ...each("not if then else contains propertyNames additionalProperties additionalItems", schema),
  ...each("unevaluatedProperties unevaluatedItems", schema),
  ...each("allOf anyOf oneOf prefixItems", z.array(schema).min(1)),
  ...each("properties patternProperties dependentSchemas $defs definitions", z.record(z.string(), schema)),
  ...each("minimum maximum exclusiveMinimum exclusiveMaximum", z.number()),
  ...each("minLength maxLength minItems maxItems minContains maxContains", z.int().min(0)),
  ...each("minProperties maxProperties", z.int().min(0)),
  ...each("$ref pattern format", z.string()),
  ...each("multipleOf", z.number().positive()),
  ...each("uniqueItems", z.boolean()),
  ...each("enum", z.array(z.unknown())),
  ...each("required", names),
  ...each("dependentRequired", z.record(z.string(), names)),
  // Earlier drafts give these two forms each.
  ...each("items", z.union([schema, z.array(schema)])),
  ...each("dependencies", z.record(z.string(), z.union([schema, names]))),
});
