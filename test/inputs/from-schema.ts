// Input that a schema allows and nobody had in mind: its bounds, odd texts, and real ids in the wrong place.
import { type Schema, Validator } from "@cfworker/json-schema";
import * as fc from "fast-check";
import { ODD_NUMBERS, ODD_TEXTS, oddValue } from "./mutations.ts";

/** The likely values of each field, by its name. The texts among them are tried in other fields too. */
export type Likely = Record<string, unknown[]>;

function allowed<Value>(schema: Schema, values: Value[]): fc.Arbitrary<Value>[] {
  const validator = new Validator(structuredClone(schema), "2020-12");
  const valid = values.filter((value) => value !== undefined && validator.validate(value).valid);
  return valid.length > 0 ? [fc.constantFrom(...valid)] : [];
}

function anyOf(schema: Schema, likely: Likely, name: string): fc.Arbitrary<unknown>[] {
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return variants.map((variant) => fromSchema(variant, likely, name));
  if (schema.enum || schema.const !== undefined) return [fc.constantFrom(...(schema.enum ?? [schema.const]))];
  if (schema.type === "string") {
    const spelled = schema.pattern && !schema.format && !schema.pattern.includes("(?=");
    return [
      ...allowed(schema, [...ODD_TEXTS, "é".repeat(schema.maxLength ?? 0)]),
      ...allowed(schema, Object.values(likely).flat()),
      ...(spelled ? [fc.stringMatching(new RegExp(String(schema.pattern)))] : []),
    ];
  }
  if (schema.type === "integer" || schema.type === "number")
    return allowed(schema, [...ODD_NUMBERS, 2, schema.minimum, schema.maximum]);
  if (schema.type === "array" && schema.items) {
    const minLength = schema.minItems ?? 0;
    return [
      fc.array(fromSchema(schema.items as Schema, likely, name), { minLength, maxLength: minLength + 2 }),
    ];
  }
  if (!schema.properties)
    return allowed(schema, [null, true, false, {}, JSON.parse('{"__proto__":{"a":1}}')]);
  const fields = Object.entries(schema.properties).map(([key, field]) => {
    const values = fromSchema(field as Schema, likely, key);
    return [key, schema.required?.includes(key) ? values : fc.option(values, { freq: 2, nil: undefined })];
  });
  return [fc.record(Object.fromEntries(fields))];
}

export function fromSchema(schema: Schema, likely: Likely, name = ""): fc.Arbitrary<unknown> {
  const choices = [
    ...allowed(schema, likely[name] ?? []).map((arbitrary) => ({ weight: 6, arbitrary })),
    ...anyOf(schema, likely, name),
  ];
  return choices.length > 0 ? fc.oneof(...choices) : oddValue;
}
